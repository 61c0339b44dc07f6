"""Find and read the lexicon files that a rule file names."""

import os
from collections.abc import Iterator

from ..grammar.diagnostics import Diagnostic, RuleError
from ..grammar.nodes import RuleFile
from ..runtime.errors import InputError
from ..runtime.features.registry import parse_feature
from ..runtime.lexicon.packed import Packed
from .tagsets import beside


def find_lexicon_errors(rules: RuleFile) -> Iterator[Diagnostic]:
    """What can be told without reading a lexicon, which an editor cannot wait for."""
    for each in rules.lexicons:
        if not os.path.isfile(path := beside(rules, each.path.text)):
            hint = "the path starts from the folder of the file that names it"
            yield Diagnostic("E034", each.path.span, f"there is no file {path}", hint)
    for name in () if rules.lexicons else rules.features():
        feature = "Listed" in name.text and parse_feature(rules.numbered(name.text))
        if feature and feature.is_lexical:
            hint = 'name one in the rule file, as in LEXICON "forms.tsv"'
            yield Diagnostic("E034", name.span, f"{name.text} needs a lexicon", hint)


def lexicon_files(rules: RuleFile) -> list[tuple[str, str | None]]:
    """Each one's path, and its columns if they are named."""
    return [(str(beside(rules, s.path.text)), s.columns.text if s.columns else None) for s in rules.lexicons]


def lexicon_of(rules: RuleFile) -> Packed | None:
    if not rules.lexicons:
        return None
    from ..runtime.lexicon.read import read_lexicon

    files = lexicon_files(rules)
    try:
        return read_lexicon(files)
    except InputError as error:
        pairs = zip(rules.lexicons, files)
        culprit = next((each for each, (path, _) in pairs if str(error).startswith(path)), rules.lexicons[0])
        hint = 'name its columns as in LEXICON "forms.tsv" COLUMNS "word,lemma,tag"'
        problem = Diagnostic("E034", culprit.path.span, str(error), hint)
        raise RuleError([problem], rules.path, rules.source) from None
