"""Record every decision of a merge, as a JSON object on each line."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from ..cache import Cache
from ..corpus.inputs import Corpus
from ..corpus.tokens import MAX_SENTENCE, Tokens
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


@contextmanager
def tracing(path: Pathname, program: Program, cite: Cite = lambda rule: None) -> Iterator[OnBatch]:
    """Gives the `on_batch` of `merge`. The trace appears at `path` only when the block ends well."""
    with open_output(path) as file:
        tracer = _Tracer(file, program, cite)
        yield tracer.add
        tracer.end_sentence()


class _Tracer:
    """A merge's batches may end inside a sentence, so records wait until their sentence is whole."""

    def __init__(self, file: BinaryIO, program: Program, cite: Cite) -> None:
        self._file = file
        self._program = program
        self._cite = Cache(cite).__getitem__
        self._readings: Cache[str, str] = Cache(lambda tag: spell_out(program.tagset, tag))
        self._whole = Cache(program.tagset.whole)
        self._words: list[str] = []
        self._waiting: list[dict[str, Any]] = []

    def add(self, corpus: Corpus, engine: CorpusEngine, decided: Decided) -> None:
        table = decided.table
        reader = corpus.taggers[0].reader
        made = list(decisions(decided, engine.margins(table)))
        by_row: defaultdict[int, list[Reason]] = defaultdict(list)
        for decision, why in zip(made, reasons(self._program, engine, decided, made, self._cite)):
            by_row[decision.row].append(why)
        words = Cache(reader.spell).each(table.words)
        confidence = confidence_of(engine, self._program.tagset, decided)
        first, rows = table.taggers[0], slice(table.start, table.stop)
        previous = first.written[table.start - 1] if table.before else b""
        for row, starts in enumerate(
            reader.starts(first.spacing[rows], first.written[rows], previous), table.start
        ):
            token = table.before + row - table.start + 1
            if starts or len(self._words) == MAX_SENTENCE:
                self.end_sentence()
            self._words.append(words[row])
            if row not in by_row and row not in decided.answers:
                continue
            for why in [*by_row[row], *answer_reasons(decided, row)]:
                tags = [self._whole[each.tags[row]] or None for each in table.votes]
                record = {
                    "file": reader.name,
                    "token": token,
                    "word": self._words[-1],
                    "tags": tags,
                    "readings": [tag and self._readings[tag] for tag in tags],
                    "chosen": self._whole[decided.chosen.tags[row]],
                    **why.to_json(),
                }
                if "\t" in "".join([each.tags[row] for each in table.said]):
                    analyses = [_analysis(each, row) for each in table.said]
                    record |= {"analyses": analyses, "merged": _analysis(decided.chosen, row)}
                else:
                    del record["layers"]
                if (self._program.names or corpus.names) and why.winner > 0:
                    record["winner_name"] = engine.names[why.winner - 1]
                if confidence:
                    record["confidence"] = confidence_at(confidence, row)
                self._waiting.append(record)

    def end_sentence(self) -> None:
        sentence = {"sentence": " ".join(self._words)}
        lines = (_encode(record | sentence) + "\n" for record in self._waiting)
        # A file's name may hold bytes that are no text. This spells them as JSON escapes.
        self._file.write("".join(lines).encode(errors="backslashreplace"))
        self._words, self._waiting = [], []


def _analysis(tokens: Tokens | Chosen, row: int) -> dict[str, str]:
    return by_layer(tokens.tags[row], tokens.lemmas[row] if tokens.lemmas else "")
