"""Merge taggers' outputs into a copy of the first, in which only the decided values differ."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from ..cache import rows_where
from ..corpus.align import Mode
from ..corpus.gaps import Gap
from ..corpus.inputs import Corpus
from ..corpus.tokens import batches
from ..engine.back_ends import BackEnd
from ..engine.decide import CorpusEngine, Decided
from ..errors import Pathname
from ..formats.detect import require_fitting_name
from ..formats.reader import Options
from ..output import open_output, protect
from ..program import Program
from .confidence import ConfidenceWriter
from .summary import Summary
from .write_back import Editor

if TYPE_CHECKING:
    from ..answers.placing import FileAnswers
    from ..corpus.part import Part

OnBatch = Callable[[Corpus, CorpusEngine, Decided], None]


def merge(
    inputs: Sequence[Pathname],
    program: Program,
    output: Pathname | None = None,
    *,
    options: Sequence[Options] = (Options(),),
    mode: Mode = "realign",
    legacy: bool = False,
    back_end: BackEnd = "auto",
    answers: "FileAnswers | None" = None,
    confidence: bool = False,
    part: "Part | None" = None,
    idle: list[CorpusEngine] | None = None,
    on_batch: OnBatch | None = None,
    on_gap: Callable[[Gap], object] | None = None,
) -> Summary:
    """Write the merged file to `output`, gzipped if its name says so, or to standard output.

    `options` says how to read all inputs, or each. `legacy` gives the results of MetaTaggerTag.
    With `part`, the inputs are excerpts. Merges by the same rules may share `idle`: each takes over an engine
    from there, and leaves its own, since to prepare the arrays can take longer than a small file does.
    """
    protect([*inputs, *program.files], output)
    summary = Summary()
    gaps: list[Gap] = []

    def report(number: int, describe: Callable[[], Gap]) -> None:
        summary.add_gap(number, describe)
        if on_gap:
            gaps.append(describe())

    def list_gaps() -> None:
        """Each input's gaps come in order, but not those of several."""
        for gap in sorted(gaps, key=lambda gap: gap.number):
            assert on_gap
            on_gap(gap)
        gaps.clear()

    with ExitStack() as stack:
        corpus = stack.enter_context(Corpus(inputs, options, mode=mode))
        engine = CorpusEngine(corpus, program, legacy, back_end, _take(idle or []))
        editor, reader = Editor(corpus, program.tagset, summary), corpus.taggers[0].reader
        require_fitting_name(reader, output)
        writer = ConfidenceWriter(corpus.taggers[0], engine, program) if confidence else None
        write = stack.enter_context(open_output(output)).write
        summary.wins.update(dict.fromkeys(range(1, len(corpus.taggers) + 1), 0))
        extra = {
            "spacing",
            *engine.needs,
            *(["lemmas"] if answers or confidence else []),
            *(["starts"] if on_batch else []),
        }
        chunks = corpus.chunks(extra, report)
        tables = batches(chunks, engine.batch_size)
        for decided in map(engine, part.tables(corpus, engine.abstention, tables) if part else tables):
            if answers:
                decided = answers.obeyed(corpus.taggers[0], engine, program.tagset, decided)
                summary.answers += sum(map(len, decided.answers.values()))
            list_gaps()
            if on_batch:
                on_batch(corpus, engine, decided)
            start, stop = decided.table.start, decided.table.stop
            spacing, tokens = decided.table.taggers[0].spacing, editor.apply(decided)
            if writer:
                writer.add(decided, spacing, tokens)
            for row in rows_where(spacing):
                tokens[row] = spacing[row] + tokens[row]
            del tokens[stop:], tokens[:start]
            for data in reader.restore(b"".join(tokens)):
                write(data)
            summary.tokens += stop - start
            summary.wins.update(decided.winners.values())
            summary.changed += decided.changed
            decided.table.clear()
        list_gaps()
        if answers and not part:
            answers.finish(summary.tokens)
        for data in reader.restore(reader.tail):
            write(data)
    summary.unknown, summary.unknown_tags = engine.abstention.unknown, engine.abstention.unknown_tags
    summary.names = engine.names
    summary.conventions = {k: {place} for k, place in enumerate(corpus.conventions(), 1)}
    summary.notes = corpus.notes + engine.abstention.notes() + editor.notes()
    if idle is not None:
        idle.append(engine)
    return summary


def _take(idle: list[CorpusEngine]) -> CorpusEngine | None:
    """Another thread may be as quick."""
    try:
        return idle.pop()
    except IndexError:
        return None
