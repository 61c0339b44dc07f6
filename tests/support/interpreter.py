"""A plain reading of the rule language, to hold both back ends to. Every rule is tried on every token."""

import re
from itertools import product
from typing import NamedTuple

from metatag.grammar.nodes import DEFAULT_RULE, Correct, OtherFeature, Propose, Weigh
from metatag.runtime.tags.layers import layers_of, tag_of
from metatag.runtime.tags.retag import Retagger

OFFSETS = {"Prev2_": -2, "Prev_": -1, "": 0, "Next_": 1, "Next2_": 2}
LAYERS = ["UPOS", "Feats", "XPOS"]


class Token(NamedTuple):
    word: str
    #: Each tagger's.
    tags: tuple
    lemmas: tuple = ()
    sentence: int = 0


def tokens_of(sentences):
    """From sentences of a word and each tagger's tag."""
    return [Token(word, tuple(tags), (), n) for n, each in enumerate(sentences) for word, *tags in each]


def shape(word):
    if not any(map(str.isalpha, word)):
        return "number" if any(map(str.isalnum, word)) else "punctuation"
    if word == word.lower():
        return "lower"
    return "title" if word[1:] == word[1:].lower() else "upper" if word.isupper() else "mixed"


class Features:
    """The features of one token of a text. `chosen` has the merged tag of each token, where rules see any."""

    def __init__(self, tokens, index, tagset, chosen=None, lemmas=None):
        self.tokens, self.index, self.tagset = tokens, index, tagset
        self.chosen, self.lemmas = chosen, lemmas

    def get(self, name, absent="0"):
        if far := re.fullmatch(r"(Clause|)(Prev|Next|)\[(.*)]_(.*)_(\d)", name):
            in_clause, side, kind, base, k = far.groups()
            at = self.landmark(bool(in_clause), side, kind, int(k))
            of_word = re.match("Word|Lower|Shape|Suffix|Prefix", base)
            return absent if at is None else self.read(at, base if of_word else f"{base}_{k}")
        prefix, rest = re.fullmatch(r"(Prev2?_|Next2?_|)(.*)", name).groups()
        at = self.index + OFFSETS[prefix]
        if rest in ("First", "Last"):
            return yes(
                self.sentence(at) is None or self.sentence(at) != self.sentence(at + (rest == "Last") * 2 - 1)
            )
        return absent if self.sentence(at) is None else self.read(at, rest)

    def sentence(self, at):
        return self.tokens[at].sentence if 0 <= at < len(self.tokens) else None

    def landmark(self, in_clause, side, kind, k):
        sides = {"Prev": [-1], "Next": [1]}.get(side, [-1, 1])
        wanted = [term.split(":") if ":" in term else ("POS", term) for term in kind.split("+")]
        for distance, direction in product(range(1, 40), sides):
            at = self.index + direction * distance
            if self.sentence(at) == self.sentence(self.index) and all(
                self.read(at, f"{part}_{k}") == value for part, value in wanted
            ):
                between = self.tokens[min(at, self.index) : max(at, self.index) + 1]
                if not in_clause or all(shape(token.word) != "punctuation" for token in between):
                    return at
        return None

    def read(self, at, name):
        word, tags, lemmas, sentence = self.tokens[at]
        if name in ("Word", "Lower", "Shape"):
            return {"Word": word, "Lower": word.lower(), "Shape": shape(word)}[name]
        if re.fullmatch(r"(Suf|Pre)fix\d", name):
            return word.lower()[-int(name[-1]) :] if name[0] == "S" else word.lower()[: int(name[-1])]
        if name.startswith("Agree_"):
            values = {self.read(at, f"{name[6:]}_{k + 1}") for k in range(len(tags))}
            return yes(len(values - ({"0"} if name[6:] in (*LAYERS, "Lemma") else set())) <= 1)
        base, _, number = name.rpartition("_")
        if not number.isdigit():
            if sentence != self.sentence(self.index):
                return "0"
            return (self.lemmas[at] or "0") if name == "Lemma" else self.part(self.chosen[at], name)
        if base in ("Votes", "Majority"):
            votes = tags.count(tags[int(number) - 1])
            return str(votes) if base == "Votes" else yes(votes > len(tags) / 2)
        return (lemmas[int(number) - 1] or "0") if base == "Lemma" else self.part(tags[int(number) - 1], base)

    def part(self, tag, base):
        if base in LAYERS:
            return layers_of(tag)[LAYERS.index(base)] or "0"
        return self.tagset.whole(tag) if base == "Tag" else self.tagset.describe(tag).get(base, "0")


def yes(truth):
    return "yes" if truth else "no"


def holds(rules, condition, features):
    value = features.get(rules.numbered(condition.feature.text), "0")
    if isinstance(condition.operand, OtherFeature):
        wanted = [features.get(rules.numbered(condition.operand.text), "0")]
    else:
        wanted = [each.text for each in rules.values(condition)]
        # A UD feature may have several values.
        if re.fullmatch(r"\w+(,\w+)+", value) and not re.search(
            "Word|Lower|fix|Lemma", condition.feature.text
        ):
            wanted += [value] * any(each in wanted for each in value.split(","))
    return (value in wanted) != condition.negated


def first_rule(rules, features, target="Tagger"):
    """The first rule for the target that holds, or None."""
    for rule in rules.rules:
        if rule.action.target == target and all(holds(rules, each, features) for each in rule.conditions):
            return rule
    return None


def winner(rules, features, target="Tagger"):
    rule = first_rule(rules, features, target)
    return rule.action.tagger if rule else 2 if target == "Tagger" else None


def holding(rules, kind, features):
    found = (rule for rule in rules.rules if isinstance(rule.action, kind))
    return [rule for rule in found if all(holds(rules, each, features) for each in rule.conditions)]


def choices_in_turn(rules, features, layer):
    """For a layer: its first rule that holds and the whole analysis's, then their ELSEs."""
    found = [rule for target in (layer, "Tagger") if (rule := first_rule(rules, features, target))]
    otherwise = [
        rule for target in (layer, "Tagger") for rule in rules.choosing(target) if not rule.conditions
    ]
    if any(map(rules.choosing, LAYERS)):
        found = sorted((rule for rule in found if rule.conditions), key=lambda rule: rule.span)
    elif layer == "Lemma":
        found = [rule for rule in found + otherwise if rule.action.target == "Lemma"] + found
    has_default = any(
        not rule.conditions for target in ("Tagger", *LAYERS) for rule in rules.choosing(target)
    )
    return [rule.action for rule in found + otherwise + [DEFAULT_RULE] * (not has_default)]


def chosen_value(rules, features, layer, values):
    for choice in choices_in_turn(rules, features, layer):
        weights = dict(choice.weights) or dict.fromkeys([choice.tagger] if choice.tagger else range(1, 9), 1)
        votes = [(value, weights[k]) for k, value in enumerate(values, 1) if value and k in weights]
        if votes:
            return max(
                (value for value, _ in votes), key=lambda one: sum(w for value, w in votes if value == one)
            )
    return values[0]


def chosen_tag(rules, features, tags):
    by_layer = zip(LAYERS, zip(*map(layers_of, tags)))
    return tag_of([chosen_value(rules, features, layer, values) for layer, values in by_layer])


def candidates(rules, features, tags, chosen):
    rule = first_rule(rules, features)
    if len(set(tags)) > 1 and rule and rule.conditions:
        return [chosen]
    proposed = {tag.text for rule in holding(rules, Propose, features) for tag in rule.action.tags}
    return list(dict.fromkeys([chosen, *tags, *sorted(proposed)]))


def score(rules, tokens, tagset, first, tags):
    """What the weights give the sentence that starts at `first`, if it gets these tags."""
    chosen = dict(enumerate(tags, first))
    found = (holding(rules, Weigh, Features(tokens, index, tagset, chosen)) for index in chosen)
    return sum(rule.action.weight for each in found for rule in each)


def weighed(rules, tokens, tagset, chosen):
    result = []
    for sentence in dict.fromkeys(token.sentence for token in tokens):
        own = [index for index, token in enumerate(tokens) if token.sentence == sentence]
        options = [candidates(rules, Features(tokens, n, tagset), tokens[n].tags, chosen[n]) for n in own]
        # Of equal scores, the first in this order wins.
        paths = (tags[::-1] for tags in product(*options[::-1]))
        result += max(paths, key=lambda tags: score(rules, tokens, tagset, own[0], tags))
    return result


def corrected(rules, tokens, tagset, tags, lemmas):
    retag = Retagger(tagset)
    for rule in (rule for rule in rules.rules if isinstance(rule.action, Correct)):
        before, part, value = (tags, lemmas), rule.action.part.text, rule.action.value
        tags, lemmas = tags.copy(), lemmas.copy()
        for index in range(len(tokens)):
            features = Features(tokens, index, tagset, *before)
            if all(holds(rules, condition, features) for condition in rule.conditions):
                new = (
                    features.get(rules.numbered(value.text))
                    if isinstance(value, OtherFeature)
                    else value.text
                )
                if part != "Lemma":
                    tags[index] = retag(tags[index], part, new)
                elif new != "0":
                    lemmas[index] = new
    return tags, lemmas


def merged(rules, tokens, tagset):
    """The tags, and the lemmas as rules without a tag table choose and correct them."""
    features = [Features(tokens, index, tagset) for index in range(len(tokens))]
    tags = [chosen_tag(rules, each, token.tags) for each, token in zip(features, tokens)]
    lemmas = [
        token.lemmas and chosen_value(rules, each, "Lemma", token.lemmas)
        for each, token in zip(features, tokens)
    ]
    if any(isinstance(rule.action, Weigh) for rule in rules.rules):
        tags = weighed(rules, tokens, tagset, tags)
    return corrected(rules, tokens, tagset, tags, lemmas)


def merged_tags(rules, tokens, tagset):
    return merged(rules, tokens, tagset)[0]


def walk_tree(text, features):
    """The tagger and line that the 2009 walk reaches in a tab-indented tree, read without the parser."""
    reached, depth = (2, 0), 0
    for number, line in enumerate(text.splitlines(), 1):
        level = len(line) - len(line.lstrip("\t"))
        if level < depth:
            break
        feature, _, value, _, tagger, _ = line.split()
        if level == depth and features.get(feature, "0") == value:
            reached, depth = (int(tagger.removeprefix("Tagger")), number), depth + 1
    return reached
