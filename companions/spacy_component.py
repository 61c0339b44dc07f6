"""A spaCy pipeline component that applies rules to a `Doc`. An entry point makes it known as "metatag"."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Self

from spacy.language import Language
from spacy.tokens import Doc, MorphAnalysis, Token

from ..compiler.load import load_rules
from ..runtime.merge.memory import Merger
from ..runtime.output import write_text

_MODULE, _TABLE = "rules.py", "tagset.tbl"


def fields(token: Token) -> dict[str, str]:
    """A spaCy token as `Merger.merge` takes it."""
    return {
        "form": token.text,
        "lemma": token.lemma_,
        "upos": token.pos_,
        "xpos": token.tag_,
        "feats": str(token.morph),
    }


class Rules:
    """Corrects the analysis that the pipeline has given so far."""

    def __init__(self, rules: str, tagset: str | None) -> None:
        self._rules, self._tagset = rules, tagset

    @cached_property
    def _merger(self) -> Merger:
        # Not sooner: a saved pipeline brings its own copy of the rules, after the component is made.
        return Merger(load_rules(self._rules, self._tagset))

    def __call__(self, doc: Doc) -> Doc:
        for sentence in doc.sents if doc.has_annotation("SENT_START") else [doc[:]]:
            tokens = [token for token in sentence if not token.is_space]
            own = list(map(fields, tokens))
            if self._merger.program.fields and doc.has_annotation("DEP"):
                _add_syntax(tokens, own)
            for token, old, new in zip(tokens, own, self._merger.merge([own])):
                if new != old:
                    _assign(token, new)
        return doc

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        program = self._merger.program
        path.mkdir(exist_ok=True)
        write_text(path / _MODULE, program.source)
        write_text(path / _TABLE, "\n".join(program.table.rows() if program.table else ()))

    def from_disk(self, path: Path, exclude: Iterable[str] = ()) -> Self:
        has_table = (path / _TABLE).stat().st_size > 0
        self._rules, self._tagset = str(path / _MODULE), str(path / _TABLE) if has_table else None
        self._merger = Merger(load_rules(self._rules, self._tagset))
        return self

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Rules, (self._rules, self._tagset)


def _add_syntax(tokens: list[Token], own: list[dict[str, str]]) -> None:
    """Relations and heads as CoNLL-U has them, where the root's head is 0."""
    numbers = {token.i: number for number, token in enumerate(tokens, 1)}
    for token, values in zip(tokens, own):
        is_root = token.head.i == token.i
        values["deprel"] = "root" if is_root else token.dep_
        values["head"] = "0" if is_root else str(numbers.get(token.head.i, 0))


def _assign(token: Token, values: Mapping[str, str]) -> None:
    token.lemma_, token.pos_, token.tag_ = values["lemma"], values["upos"], values["xpos"]
    token.morph = MorphAnalysis(token.vocab, values["feats"])


@Language.factory(
    "metatag",
    default_config={"tagset": None},
    assigns=["token.lemma", "token.pos", "token.tag", "token.morph"],
)
def make_rules(nlp: Language, name: str, rules: str, tagset: str | None) -> Rules:
    return Rules(rules, tagset)
