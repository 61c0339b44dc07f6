"""Record every decision of a merge, as a JSON object on each line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from operator import itemgetter
from typing import Any, BinaryIO

from ..cache import Cache
from ..corpus.inputs import Corpus
from ..corpus.tokens import Tokens
from ..engine.chosen import Chosen
from ..engine.decide import CorpusEngine, Decided
from ..engine.reasons import Cite, Reason, answer_reasons, decisions, reasons, spell_out
from ..errors import Pathname
from ..output import open_output
from ..program import Program
from ..tags.layers import by_layer
from .confidence import confidence_at, confidence_of
from .files import OnBatch

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_string = json.encoder.encode_basestring


@contextmanager
def tracing(path: Pathname, program: Program, cite: Cite = lambda rule: None) -> Iterator[OnBatch]:
    """Gives the `on_batch` of `merge`. The trace appears at `path` only when the block ends well."""
    with open_output(path) as file:
        yield _Tracer(file, program, cite).add


class _Tracer:
    """Most of a record has been in others, so its members are encoded once and then only joined."""

    def __init__(self, file: BinaryIO, program: Program, cite: Cite) -> None:
        self._file, self._program, self._cite = file, program, cite
        self._spelling: Cache[bytes, str] | None = None
        self._tags = Cache(self._encoded_tags)
        self._rules = Cache(_usual_members)
        self._features: Cache[tuple[str, str | None], str] = Cache(lambda item: _members(dict([item])))

    def add(self, corpus: Corpus, engine: CorpusEngine, decided: Decided) -> None:
        """The table must hold whole sentences."""
        table, reader = decided.table, corpus.taggers[0].reader
        made = list(decisions(decided, engine.margins(table)))
        rows = [each.row for each in made]
        whys = [*zip(rows, reasons(self._program, engine, decided, made, self._cite))]
        whys += [(row, why) for row in decided.answers for why in answer_reasons(decided, row)]
        whys.sort(key=itemgetter(0))
        self._spelling = self._spelling or Cache(reader.spell)
        words = self._spelling.each(table.words)
        confidence = confidence_of(engine, self._program.tagset, decided)
        names = engine.names if self._program.names or corpus.names else []
        tags = list(zip(decided.chosen.tags, *table.answers("tag")))
        layered = [each for each in table.said if "\t" in "".join(set(each.tags))]
        opening, shift = f'{{"file": {_encode(reader.name)}, "token": ', table.before - table.start + 1
        sentences, sentence, lines = iter(table.sentences), range(0), []
        for row, why in whys:
            if row not in sentence:
                sentence = next(each for each in sentences if row in each)
                ending = f', "sentence": {_string(" ".join(words[sentence.start : sentence.stop]))}}}\n'
            more = _rare_members(why) if why.weighing or why.answered_in else {}
            if layered and any("\t" in each.tags[row] for each in layered):
                analyses = [_analysis(each, row) for each in table.said]
                merged = _analysis(decided.chosen, row)
                more = {"layers": why.layers, **more, "analyses": analyses, "merged": merged}
            if names and why.winner > 0:
                more["winner_name"] = names[why.winner - 1]
            if confidence:
                more["confidence"] = confidence_at(confidence, row)
            features = ", ".join(map(self._features.__getitem__, why.features.items()))
            rest = ", " + _members(more) if more else ""
            lines.append(
                f'{opening}{row + shift}, "word": {_string(words[row])}, {self._tags[tags[row]]}, '
                f'{self._rules[why[:5]]}, "features": {{{features}}}{rest}{ending}'
            )
        # A file's name may hold bytes that are no text. This spells them as JSON escapes.
        self._file.write("".join(lines).encode(errors="backslashreplace"))

    def _encoded_tags(self, tags: tuple[str, ...]) -> str:
        tagset = self._program.tagset
        chosen, *votes = map(tagset.whole, tags)
        readings = [spell_out(tagset, vote) if vote else None for vote in votes]
        return _members({"tags": [vote or None for vote in votes], "readings": readings, "chosen": chosen})


def _members(data: dict[str, Any]) -> str:
    """An object without its braces."""
    return _encode(data)[1:-1]


def _usual_members(fields: tuple[Any, ...]) -> str:
    """Those that a reason's fields before its features give."""
    data = Reason._make([*fields, {}, {}, None, ""]).to_json()
    del data["features"], data["layers"]
    return _members(data)


def _rare_members(why: Reason) -> dict[str, Any]:
    return {name: value for name, value in why.to_json().items() if name in ("answered_in", "weighing")}


def _analysis(tokens: Tokens | Chosen, row: int) -> dict[str, str]:
    return by_layer(tokens.tags[row], tokens.lemmas[row] if tokens.lemmas else "")
