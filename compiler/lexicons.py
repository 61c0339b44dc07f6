"""Find and read the lexicon files that a rule file names."""

from collections.abc import Iterator
from itertools import chain

from ..grammar.diagnostics import Diagnostic, RuleError
from ..grammar.nodes import Correct, OtherFeature, RuleFile
from ..runtime.errors import InputError
from ..runtime.features.registry import parse_feature
from ..runtime.lexicon.packed import Packed
from .tagsets import beside


def find_lexicon_errors(rules: RuleFile) -> Iterator[Diagnostic]:
    """What can be told without reading a lexicon, which an editor cannot wait for."""
    for each in rules.lexicons:
        if not (path := beside(rules, each.path.text)).is_file():
            hint = "the path starts from the folder of the file that names it"
            yield Diagnostic("E034", each.path.span, f"there is no file {path}", hint)
    if rules.lexicons:
        return
    edits = (edit for rule in rules.rules if type(rule.action) is Correct for edit in rule.action.edits)
    copied = (edit.value for edit in edits if type(edit.value) is OtherFeature)
    for name in chain(copied, *(condition.features for condition in rules.conditions())):
        if (
            "Listed" in name.text
            and (feature := parse_feature(rules.numbered(name.text)))
            and feature.is_lexical
        ):
            hint = 'name one in the rule file, as in LEXICON "forms.tsv"'
            yield Diagnostic("E034", name.span, f"{name.text} needs a lexicon", hint)


def lexicon_of(rules: RuleFile) -> Packed | None:
    if not rules.lexicons:
        return None
    from ..runtime.lexicon.read import read_lexicon

    files = [
        (str(beside(rules, each.path.text)), each.columns.text if each.columns else None)
        for each in rules.lexicons
    ]
    try:
        return read_lexicon(files)
    except InputError as error:
        pairs = zip(rules.lexicons, files)
        culprit = next((each for each, (path, _) in pairs if str(error).startswith(path)), rules.lexicons[0])
        hint = 'name its columns as in LEXICON "forms.tsv" COLUMNS "word,lemma,tag"'
        problem = Diagnostic("E034", culprit.path.span, str(error), hint)
        raise RuleError([problem], rules.path, rules.source) from None
