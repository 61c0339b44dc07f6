"""Run rules over tagged files, or folders of them, for review. Nothing is written, and memory stays flat."""

import os
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from copy import copy
from functools import partial
from typing import Any, TypeVar

from ..compiler.origin import stale_notes
from ..runtime.answers.obey import obey
from ..runtime.answers.placing import Answers, as_gold
from ..runtime.answers.questions import AnswerError
from ..runtime.corpus.align import Mode
from ..runtime.corpus.folders import Pairing, pair_files
from ..runtime.corpus.inputs import Corpus
from ..runtime.corpus.part import Part
from ..runtime.corpus.tokens import batches
from ..runtime.engine.decide import CorpusEngine
from ..runtime.errors import InputError, Pathname
from ..runtime.formats.reader import CONLLU, Options
from ..runtime.merge.parts import Done, in_parts, in_runs
from ..runtime.merge.summary import Summary
from ..runtime.output import protect
from ..runtime.program import Program
from ..runtime.tags.tagset import Tagset, TagTable
from .sentences import Sentences, Vocabulary, shared_layers
from .wording import tagger_names

Paths = Pathname | Sequence[Pathname]
Reading = Options | Sequence[Options]
T = TypeVar("T")
#: Is given the sentences of some stretch of the texts, perhaps in another process, and gives what it finds.
Review = Callable[[Iterator[Sentences]], Iterable[T]]


class Inputs:
    """Each tagger's file or folder, or one with all their columns, and perhaps a gold one.

    `options` is one for all, or one for each, with the gold file's last. `rules` lists the other files that
    a review reads. After a reading, `summary` counts its tokens, gaps and unknown tags, and `skipped` says
    which files of a folder were left out. `answers` names an answers file, which overrides the gold, or
    stands for one that is blank in every layer that nobody answered. With `obey`, answers override the
    rules instead. `gather` uses as many cores as `jobs` says, or all if that is None.
    """

    engine_class: Callable[[Corpus, Program], CorpusEngine] = CorpusEngine

    def __init__(
        self,
        inputs: Paths,
        gold: Pathname | None = None,
        options: Reading | None = None,
        *,
        strict: bool = False,
        rules: Sequence[Pathname] = (),
        answers: Pathname | None = None,
        obey: bool = False,
        jobs: int | None = 1,
    ) -> None:
        self.inputs = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        self.gold = gold
        if gold and not self.inputs:
            raise InputError(f"{gold}: gold tags need the taggers' files too; a TG3 file alone holds both")
        self._options = [options] if isinstance(options, Options) else options or [Options()]
        self._mode: Mode = "strict" if strict else "realign"
        self._rules, self._jobs = rules, jobs
        self.answers_path, self._obey = answers, obey
        #: The answers as they were last read, and whether the text had no other gold.
        self.answers: Answers | None = None
        self.only_answers = False
        self._roots = [*self.inputs, *([gold] if gold else [])]
        self.are_folders = any(map(os.path.isdir, self._roots))
        self.summary = Summary()
        self.skipped: list[str] = []
        #: What the last reading found: each tagger's name, how many tokens the gold has, and the files read.
        self.names: list[str] = []
        self.given_names: list[str] = []
        self.gold_tokens = 0
        #: Whether the gold is CoNLL-U, so that layers are scored as UD's official scorer does.
        self.has_ud_gold = False
        self._read: list[Pairing] = []
        #: The only files to read, where that is not all.
        self._only: list[Pairing] = []

    @property
    def gold_name(self) -> str:
        return str(self.gold or (self.only_answers and self.answers_path) or self.inputs[0])

    def protect(self, output: Pathname | None) -> None:
        """Refuse an output that would replace one of the files."""
        protect([*self._rules, *self._roots, self.answers_path], output)
        if output and os.path.isfile(output) and self.are_folders:
            protect((path for pairing in pair_files(self._roots) for path in pairing.paths), output)

    def decide(
        self, *programs: Program, lemmas: bool = False, batch_size: int = 0
    ) -> Generator[list[Sentences], None, None]:
        """The same sentences as each program decides them.

        Lemmas are read where the rules or the gold file have them, and always with `lemmas`.
        """
        yield from self._decide(self._begin(programs), programs, lemmas, batch_size)
        self._finish()

    def gather(
        self,
        review: Review[T],
        program: Program,
        *,
        lemmas: bool = False,
        numbered: bool = False,
        renumber: Callable[[T, int], T] = lambda found, shift: found,
    ) -> Generator[T, None, None]:
        """What `review` finds in each stretch of the texts, in their order. On one core there is only one.

        The caller must add these up so that it does not matter where stretches and batches end. Only with
        `numbered`, which takes longer, does `review` see tokens' true numbers; else `renumber` may mend them.
        """
        pairings = self._begin([program])
        apart = partial(copy(self)._review_apart, review, program, lemmas)
        with ExitStack() as stack:
            runs: Iterable[tuple[list[Pairing], list[Done[Inputs]]]]
            if self.are_folders:
                runs = stack.enter_context(closing(in_runs(apart, pairings, self._jobs)))
            else:
                numbered = numbered or bool(self.answers)
                parts = in_parts(apart, self._roots, self._open, self._jobs, numbered=numbered)
                runs = [(pairings, stack.enter_context(parts))]
            for run, done in runs:
                # The first file's gold says how all are scored.
                if not done or (self._read and done[0].result.has_ud_gold != self.has_ud_gold):
                    yield from review(each for (each,) in self._decide(run, [program], lemmas))
                    continue
                for summary, other, scratch, shift in done:
                    self._add(summary, other)
                    yield from (renumber(each, shift) for each in _unspooled(scratch))
                if not self.are_folders:
                    self._finish_file(run[0], self.summary.tokens)
        self._finish()

    def _review_apart(
        self, review: Review[T], program: Program, lemmas: bool, stretch: Part | list[Pairing], scratch: str
    ) -> tuple[Summary, "Inputs"]:
        """In a worker. What is found waits in a file, so that memory stays flat."""
        self._reset()
        if isinstance(stretch, Part):
            decided = self._decide_file(Pairing("", [], []), [program], lemmas, part=stretch)
        else:
            decided = self._decide(stretch, [program], lemmas)
        with open(scratch, "wb") as file:
            for found in review(each for (each,) in decided):
                pickle.dump(found, file)
        return self.summary, self

    def _add(self, summary: Summary, other: "Inputs") -> None:
        """Take over what a worker's reading found."""
        self.summary.add(summary)
        self.skipped += other.skipped
        self.gold_tokens += other.gold_tokens
        self._read += other._read
        if summary.tokens:
            self.names, self.given_names = other.names, other.given_names
            self.has_ud_gold, self.only_answers = other.has_ud_gold, other.only_answers
        if self.answers and other.answers:
            for layer, values in other.answers.spelling.seen.items():
                self.answers.spelling.seen[layer] |= values

    def _reset(self) -> None:
        self.summary, self.skipped, self.gold_tokens, self._read = Summary(), [], 0, []

    def _begin(self, programs: Sequence[Program]) -> list[Pairing]:
        """Returns the files to read."""
        self._reset()
        self.summary.notes += (note for program in programs for note in stale_notes(program))
        if not self.inputs:
            raise InputError("there is no input: name a TG3-style file, or each tagger's file")
        if self.answers_path:
            self.answers = Answers(self.answers_path, self._roots, shared_tagset(programs))
        if self.are_folders:
            return self._only or pair_files(self._roots)
        return [Pairing("", [os.fspath(root) for root in self._roots], [])]

    def _finish(self) -> None:
        if not self.summary.tokens:
            raise InputError("\n  ".join([f"{self._roots[0]}: no file could be read", *self.skipped[:5]]))
        if self.answers:
            self.answers.check_spelling()
            self.summary.notes += self.answers.notes

    def _finish_file(self, pairing: Pairing, tokens: int) -> None:
        if self.answers:
            self.answers.on(pairing.paths[0]).finish(tokens)
        self._read.append(pairing)

    def _decide(
        self, pairings: list[Pairing], programs: Sequence[Program], lemmas: bool, batch_size: int = 0
    ) -> Iterator[list[Sentences]]:
        for pairing in pairings:
            if pairing.missing:
                self.skipped.append(f"{pairing.relative}: it is missing from {', '.join(pairing.missing)}")
                continue
            counted = self.summary.tokens
            try:
                yield from self._decide_file(pairing, programs, lemmas, batch_size)
                self._finish_file(pairing, self.summary.tokens - counted)
            except (InputError, OSError) as error:
                # Figures that hold a part of a file would mislead.
                if not self.are_folders or self.summary.tokens > counted or isinstance(error, AnswerError):
                    raise
                self.skipped.append(str(error))

    def _open(self, paths: Sequence[Pathname]) -> Corpus:
        return Corpus(
            paths[: len(self.inputs)],
            self._options,
            gold=paths[-1] if self.gold else None,
            mode=self._mode,
            default_suffix=".tg3" if len(paths) == 1 else "",
        )

    def _decide_file(
        self,
        pairing: Pairing,
        programs: Sequence[Program],
        lemmas: bool,
        batch_size: int = 0,
        part: Part | None = None,
    ) -> Iterator[list[Sentences]]:
        found = Summary()
        with self._open(part.inputs if part else pairing.paths) as corpus:
            engines = [self.engine_class(corpus, program) for program in programs]
            extra = {"starts", "gold", *(need for engine in engines for need in engine.needs)}
            if (
                lemmas
                or self.answers
                or all(c and "lemma" in c.reader.fields for c in (corpus.gold, corpus.taggers[0]))
            ):
                extra.add("lemmas")
            reader = corpus.taggers[0].reader
            if not self._read:
                self.has_ud_gold = bool(corpus.gold and corpus.gold.reader.format == CONLLU)
            known = max((program.names for program in programs), key=len)
            self.given_names = corpus.names
            self.names = tagger_names(corpus.names or known, len(corpus.taggers))
            vocabulary = None
            self.only_answers = bool(self.answers and not corpus.gold and not self._obey)
            size = batch_size or min(engine.batch_size for engine in engines)
            tables = batches(corpus.chunks(extra, found.add_gap), size, bool(corpus.gold))
            if part:
                tables = part.tables(corpus, engines[0].abstention, tables)
            try:
                for table in tables:
                    decided = [engine(table) for engine in engines]
                    found.tokens += len(table.rows)
                    vocabulary = vocabulary or Vocabulary(
                        reader.name,
                        reader.spell,
                        shared_tagset(programs),
                        shared_layers(part.opening if part else table),
                        self.has_ud_gold,
                        pairing.relative,
                    )
                    vocabulary.writable = corpus.taggers[0].layers
                    batch = [Sentences(vocabulary, *parts) for parts in zip(programs, engines, decided)]
                    self._add_answers(reader.name, batch)
                    yield batch
                if corpus.gold:
                    self.gold_tokens += part.size(corpus.gold) if part else corpus.gold.position
            finally:
                if found.tokens:
                    abstention = engines[0].abstention
                    found.unknown, found.unknown_tags = abstention.unknown, abstention.unknown_tags
                    found.notes = corpus.notes + abstention.notes()
                    self.summary.add(found)

    def _add_answers(self, path: Pathname, batch: list[Sentences]) -> None:
        if not self.answers:
            return
        table = batch[0].table
        self.answers.spelling.add(table)
        placed = self.answers.on(path).placed(table, batch[0].vocabulary.spelling.__getitem__)
        gold = table.gold if self._obey else as_gold(table, placed)
        for each in batch:
            if self._obey:
                each.decided = obey(
                    each.engine, each.program.tagset, each.decided, placed, self.answers.source
                )
            else:
                each.answers, each.table.gold = placed, gold

    @property
    def can_be_read_alone(self) -> bool:
        """Whether the gold and each of several taggers has files of its own, which can be read again."""
        are_files = all(os.path.isfile(path) and path != "-" for each in self._read for path in each.paths)
        return bool(self.gold) and are_files and 1 < len(self.inputs) == len(self.names)

    def alone(self, tagger: int) -> "Inputs":
        """One tagger's files of the last reading, each beside only its gold file."""
        own = self._options[(tagger - 1) % len(self._options)]
        options = [own._replace(names=None), self._options[-1]]
        alone = Inputs(self.inputs[tagger - 1], self.gold, options, jobs=self._jobs)
        alone._only = [each._replace(paths=[each.paths[tagger - 1], each.paths[-1]]) for each in self._read]
        return alone

    def notes(self) -> list[str]:
        """What a reader of the last reading's figures should know."""
        summary = self.summary
        notes = [f"skipped {problem}" for problem in self.skipped] + summary.notes
        if summary.unknown:
            examples = summary.unknown_examples
            notes.append(f"tokens with a tag outside the table: {summary.unknown:,} (such as {examples})")
        if summary.gap_count:
            shown = f", of which the first {len(summary.gaps)} follow" * (
                summary.gap_count > len(summary.gaps)
            )
            notes.append(f"gaps, where tokens do not pair up: {summary.gap_count:,}{shown}")
            notes += map(str, summary.gaps)
        return notes


def _unspooled(path: str) -> Iterator[Any]:
    with open(path, "rb") as file:
        while file.peek(1):
            yield pickle.load(file)
    os.unlink(path)


class Reviewed:
    """A result that knows the texts that it came from."""

    texts: Inputs | None = None

    @property
    def notes(self) -> list[str]:
        """What the figures leave out: gaps, unknown tags and skipped files."""
        return self.texts.notes() if self.texts else []


def shared_tagset(programs: Sequence[Program]) -> Tagset:
    """The tagset that says what a word is: the programs' first table, if they have one."""
    return max((program.tagset for program in programs), key=lambda tagset: isinstance(tagset, TagTable))
