"""What is wrong with the taggers that a file names, or with its leaving the winner unsaid."""

from collections.abc import Iterator

from ...grammar.diagnostics import Diagnostic
from ...grammar.nodes import DEFAULT_TAGGER, Choose, RuleFile, Span, TaggerNames
from ...grammar.sources import parts
from ...runtime.features.registry import OF_TAGGER, OF_TOKEN, parse_feature
from ...runtime.tags.tagset import Tagset, TagTable

OLD_DEFAULT = f"ELSE Tagger = Tagger{DEFAULT_TAGGER}"


def find_wrong_taggers(rules: RuleFile, tagset: Tagset | None) -> Iterator[Diagnostic]:
    """Names that the tagset has a use for, and numbers beyond the TAGGERS line."""
    if not rules.taggers:
        return
    features = [*OF_TOKEN, *OF_TAGGER, "Deprel", *(tagset or Tagset()).attributes]
    for name in (name for s in rules.statements if isinstance(s, TaggerNames) for name in s.names):
        is_tag = isinstance(tagset, TagTable) and name.text in tagset.tags
        if is_tag or any(f"_{feature}".endswith(f"_{name.text}") for feature in features):
            message = f'"{name.text}" cannot name a tagger: it is a {"tag" if is_tag else "feature"} too'
            yield Diagnostic("E009", name.span, message, "a name is a word in lower case, such as spacy")
    for number, span in _numbers(rules):
        if number > len(rules.taggers):
            message = f"there is no tagger {number}"
            yield Diagnostic("E009", span, message, f"the taggers are {', '.join(rules.taggers)}")


def _numbers(rules: RuleFile) -> Iterator[tuple[int, Span]]:
    """Each use of a tagger."""
    for action in (rule.action for rule in rules.rules):
        if isinstance(action, Choose):
            yield max([action.tagger, *(number for number, _ in action.weights)]), action.span
    for name in rules.features():
        if feature := parse_feature(rules.numbered(name.text)):
            yield feature.tagger, name.span


def find_hidden_default(rules: RuleFile) -> Iterator[Diagnostic]:
    """A merge of several inputs refuses such a file. It is an error here if it cannot be meant for one."""
    if rules.otherwise.keys() - {"Lemma"} or len(rules.taggers) == 1:
        return
    chooses = any(isinstance(rule.action, Choose) for rule in rules.rules)
    needs_several = chooses or rules.taggers or any(number > 1 for number, _ in _numbers(rules))
    line = parts(rules.source)[0].text.rstrip().count("\n") + 1
    end = len(rules.source.split("\n")[line - 1]) + 1
    message = "there is no ELSE to say who wins where no rule holds"
    message += "" if needs_several else ", so the rules can run only on one input"
    hint = (
        f"add one, such as ELSE Tagger = Majority; `check --fix` adds {OLD_DEFAULT}, which once was implied"
    )
    code = "E023" if needs_several else "W005"
    yield Diagnostic(code, Span(line, end, line, end), message, hint, f"\n\n{OLD_DEFAULT}")
