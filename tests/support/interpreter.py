"""A plain reading of the rule language, to hold both back ends to. Every rule is tried on every token."""

import re
from itertools import product
from typing import NamedTuple

from metatag.grammar.nodes import (
    DEFAULT_RULE,
    Correct,
    Either,
    OtherFeature,
    Pattern,
    Propose,
    Removal,
    Template,
    Weigh,
)
from metatag.runtime.tags.layers import layers_of, tag_of
from metatag.runtime.tags.retag import Retagger

OFFSETS = {"": 0, "Prev_": -1, "Next_": 1}
OFFSETS |= {f"{side}{n}_": n * sign for n in range(2, 10) for side, sign in (("Prev", -1), ("Next", 1))}
LAYERS = ["UPOS", "Feats", "XPOS"]


class Token(NamedTuple):
    word: str
    #: Each tagger's.
    tags: tuple
    lemmas: tuple = ()
    sentence: int = 0
    #: The first input's other columns, such as `head` and `deprel`.
    fields: dict | None = None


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

    def __init__(self, tokens, index, tagset, chosen=None, lemmas=None, before=None):
        self.tokens, self.index, self.tagset = tokens, index, tagset
        self.chosen, self.lemmas = chosen, lemmas
        #: What searches see. Under weights, that is the choices' result and not the candidates.
        self.before = before or chosen

    def at(self, index):
        return Features(self.tokens, index, self.tagset, self.before, self.lemmas)

    def search(self, rules, search):
        def test(terms):
            return lambda at: bool(terms) and all(holds(rules, term, self.at(at)) for term in terms)

        at = self.find(search.direction, test(search.target), test(search.barrier))
        if not search.reads:
            return yes(at is not None)
        return "0" if at is None else self.at(at).get(rules.numbered(search.reads.text))

    def get(self, name, absent="0"):
        if far := re.fullmatch(r"(Prev|Next|Clause\w*)\[([^]]*)]_(.*?)(_\d)?", name):
            direction, kind, base, k = far.groups("")
            wanted = [term.split(":") if ":" in term else ("POS", term) for term in kind.split("+")]
            at = self.find(
                direction,
                lambda at: all(value in self.at(at).get(part + k).split(",") for part, value in wanted),
            )
            of_word = re.match("Word|Lower|Shape|Suffix|Prefix", base)
            return absent if at is None else self.at(at).get(base if of_word else base + k)
        if name.startswith("Head_"):
            at = self.head(self.index)
            return absent if at is None else self.at(at).get(name.removeprefix("Head_"))
        prefix, rest = re.fullmatch(r"(Prev\d?_|Next\d?_|)(.*)", name).groups()
        at = self.index + OFFSETS[prefix]
        if rest in ("First", "Last"):
            return yes(
                self.sentence(at) is None or self.sentence(at) != self.sentence(at + (rest == "Last") * 2 - 1)
            )
        return absent if self.sentence(at) is None else self.read(at, rest)

    def sentence(self, at):
        return self.tokens[at].sentence if 0 <= at < len(self.tokens) else None

    def own_sentence(self):
        return [at for at, token in enumerate(self.tokens) if token.sentence == self.sentence(self.index)]

    def head(self, at):
        number = int(self.tokens[at].fields["head"])
        return self.own_sentence()[number - 1] if number else None

    def find(self, direction, fits, stops=lambda at: False):
        own = self.own_sentence()
        if direction == "Head":
            return next((at for at in own if at == self.head(self.index) and fits(at)), None)
        if direction == "Child":
            return next((at for at in own if self.head(at) == self.index and fits(at)), None)
        found = []
        for step in {"Prev": [-1], "Next": [1], "": [-1, 1]}[direction.removeprefix("Clause")]:
            at = self.index
            while (at := at + step) in own:
                marks = "punctuation" in (shape(self.tokens[at].word), shape(self.tokens[self.index].word))
                if marks and direction.startswith("Clause"):
                    break
                if fits(at):
                    found.append(at)
                if fits(at) or stops(at):
                    break
        return min(found, key=lambda at: abs(at - self.index), default=None)

    def read(self, at, name):
        word, tags, lemmas, sentence, fields = self.tokens[at]
        if field := re.fullmatch(r"Deprel|Field\[(.*)]", name):
            return fields[field[1] or "deprel"].replace("_", "") or "0"
        if name in ("Word", "Lower", "Shape"):
            return {"Word": word, "Lower": word.lower(), "Shape": shape(word)}[name]
        if re.fullmatch(r"(Suf|Pre)fix\d", name):
            return word.lower()[-int(name[-1]) :] if name[0] == "S" else word.lower()[: int(name[-1])]
        if name.startswith("Agree_"):
            values = {self.read(at, f"{name[6:]}_{k + 1}") for k in range(len(tags))}
            return yes(len(values - ({"0"} if name[6:] in (*LAYERS, "Lemma") else set())) <= 1)
        base, _, number = name.rpartition("_")
        if base.startswith("Listed"):
            return listed(self.tagset.entries, word, tags[int(number) - 1])[base]
        if not number.isdigit():
            if sentence != self.sentence(self.index):
                return "0"
            if name.startswith("Listed"):
                return listed(self.tagset.entries, word, self.chosen[at])[name]
            return (self.lemmas[at] or "0") if name == "Lemma" else self.part(self.chosen[at], name)
        if base in ("Votes", "Majority"):
            votes = tags.count(tags[int(number) - 1])
            return str(votes) if base == "Votes" else yes(votes > len(tags) / 2)
        return (lemmas[int(number) - 1] or "0") if base == "Lemma" else self.part(tags[int(number) - 1], base)

    def part(self, tag, base):
        if base in LAYERS:
            return layers_of(tag)[LAYERS.index(base)] or "0"
        return self.tagset.whole(tag) if base == "Tag" else self.tagset.describe(tag).get(base, "0")


def listed(entries, word, tag):
    """What a lexicon of words, lemmas and tags with the same layers says. A test puts it on the tagset."""
    answers = {"Listed": "0", "ListedLemma": "0"}
    own = [entry for entry in entries if entry[0] in (word, word.lower())]
    if own:
        answers["Listed"] = yes(any(entry[2] == tag for entry in own))
    for layers, form in product((3, 1), (word, word.lower())):
        fitting = (e for e in own if e[0] == form and layers_of(e[2])[:layers] == layers_of(tag)[:layers])
        if lemmas := {lemma for _, lemma, _ in fitting}:
            return answers | {"ListedLemma": lemmas.pop()} if len(lemmas) == 1 else answers
    return answers


def yes(truth):
    return "yes" if truth else "no"


def value_of(rules, name, features):
    return (
        features.search(rules, name.search) if name.search else features.get(rules.numbered(name.text), "0")
    )


def holds(rules, condition, features):
    if isinstance(condition, Either):
        options = (all(holds(rules, term, features) for term in option) for option in condition.options)
        return any(options) != condition.negated
    value = value_of(rules, condition.feature, features)
    if isinstance(condition.operand, Pattern):
        return bool(re.search(condition.operand.text, value)) != condition.negated
    if isinstance(condition.operand, OtherFeature):
        wanted = [value_of(rules, condition.operand, features)]
    else:
        wanted = [each.text for each in rules.values(condition)]
        # A UD feature may have several values.
        if re.fullmatch(r"\w+(,\w+)+", value) and not re.search(
            "Word|Lower|fix|Lemma", condition.feature.text.rpartition(")")[2]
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


def score(rules, tokens, tagset, first, tags, before=None):
    """What the weights give the sentence that starts at `first`, if it gets these tags."""
    chosen = dict(enumerate(tags, first))
    found = (
        holding(rules, Weigh, Features(tokens, index, tagset, chosen, before=before)) for index in chosen
    )
    return sum(rule.action.weight for each in found for rule in each)


def weighed(rules, tokens, tagset, chosen):
    result = []
    for sentence in dict.fromkeys(token.sentence for token in tokens):
        own = [index for index, token in enumerate(tokens) if token.sentence == sentence]
        options = [
            candidates(rules, Features(tokens, n, tagset, before=chosen), tokens[n].tags, chosen[n])
            for n in own
        ]
        # Of equal scores, the first in this order wins.
        paths = (tags[::-1] for tags in product(*options[::-1]))
        result += max(paths, key=lambda tags: score(rules, tokens, tagset, own[0], tags, chosen))
    return result


def new_value(rules, rule, value, features):
    if isinstance(value, Template):
        [test] = [
            c
            for c in rule.conditions
            if isinstance(getattr(c, "operand", None), Pattern) and "(" in c.operand.text
        ]
        return re.search(test.operand.text, value_of(rules, test.feature, features)).expand(value.text) or "0"
    if isinstance(value, Removal):
        return "0"
    return value_of(rules, value, features) if isinstance(value, OtherFeature) else value.text


def corrected(rules, tokens, tagset, tags, lemmas):
    retag = Retagger(tagset)
    for rule in (rule for rule in rules.rules if isinstance(rule.action, Correct)):
        before, tags, lemmas = (tags, lemmas), tags.copy(), lemmas.copy()
        for index in range(len(tokens)):
            features = Features(tokens, index, tagset, *before)
            if all(holds(rules, condition, features) for condition in rule.conditions):
                new = {
                    edit.part.text: new_value(rules, rule, edit.value, features) for edit in rule.action.edits
                }
                if (lemma := new.pop("Lemma", "0")) != "0":
                    lemmas[index] = lemma
                tags[index] = retag.together(tags[index], list(new.items()))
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
