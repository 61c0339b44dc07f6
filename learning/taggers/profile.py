"""Record what a training set's taggers are like, so that a merge notices them in another order."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log

from ...grammar.nodes import Comment
from ...runtime.corpus.code_sets import codes_in
from ...runtime.corpus.profiles import disputes_in, of_word
from ...runtime.corpus.tokens import TokenTable
from ...runtime.tags.layers import TAG_LAYERS, layers_of
from ...runtime.tags.tagset import TagTable
from ..training_set import TrainingSet

#: How many clues are kept for each tagger, and how far from chance each must be, as a chi-square.
_CLUES, _MIN_EVIDENCE = 25, 3.0
#: One word counts so often at most towards a habit, since the next text has other words.
_PER_WORD = 3
_CODES_IN_A_LINE = 12
_HEADING = "# The taggers' layers, codes and habits. A merge refuses inputs that fit these in another order."


def profile_comment(sample: TrainingSet) -> Comment:
    """The records, which stand in comments. A tag table says all that there is to say of the code set."""
    table, has_table = sample.table, isinstance(sample.tagset, TagTable)
    records = [*_layers(table), *(() if has_table else _codes(table)), *_clues(table)]
    lines = (f"#: {json.dumps(record, ensure_ascii=False)}" for record in records)
    return Comment((_HEADING, *lines), detached=True)


def _tags(table: TokenTable, tags: list[str]) -> set[str]:
    return set(tags[table.start : table.stop])


def _layers(table: TokenTable) -> Iterator[list[object]]:
    for k, said in enumerate(table.said, 1):
        by_layer = zip(TAG_LAYERS, zip(*map(layers_of, _tags(table, said.tags))))
        has_lemmas = any(said.lemmas[table.start : table.stop])
        yield ["layers", k, *(name for name, values in by_layer if any(values)), *["Lemma"] * has_lemmas]


def _codes(table: TokenTable) -> Iterator[list[object]]:
    """Under 0 stand the XPOS values that may be written, and under a witness's number its own."""
    codes: dict[int, set[str]] = defaultdict(set)
    for k, (said, votes) in enumerate(zip(table.said, table.votes), 1):
        is_witness = not any(layers_of(tag).xpos for tag in _tags(table, votes.tags))
        codes[k * is_witness].update(codes_in([layers_of(tag).xpos for tag in _tags(table, said.tags)]))
    for k, own in sorted(codes.items()):
        listed = sorted(own)
        for start in range(0, len(listed), _CODES_IN_A_LINE):
            yield ["codes", k, *listed[start : start + _CODES_IN_A_LINE]]


def _clues(table: TokenTable) -> Iterator[list[object]]:
    taggers = len(table.said)
    seen: Counter[tuple[str, str, int]] = Counter()
    for _, word, found in disputes_in(table, bytes.decode):
        for k, own in enumerate(found):
            seen.update((habit, word, k) for habit in own)
            seen.update({(of_word(word, habit), "", k) for habit in own})
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * taggers)
    for (clue, word, k), times in seen.items():
        counts[clue][k] += min(times, _PER_WORD) if word else times
    kept: dict[str, list[int]] = {}
    for k in range(taggers):
        evidence = {clue: _excess(each, k) for clue, each in counts.items()}
        strongest = sorted(evidence, key=lambda clue: (-evidence[clue], clue))[:_CLUES]
        kept |= {clue: counts[clue] for clue in strongest if evidence[clue] >= _MIN_EVIDENCE}
    for clue, each in sorted(kept.items()):
        usual = sum(each) / taggers
        yield ["clue", clue, *(round(log((count + 2) / (usual + 2)), 1) + 0.0 for count in each)]


def _excess(counts: list[int], k: int) -> float:
    """How much more often than by chance one tagger has a habit, as a chi-square."""
    usual = sum(counts) / len(counts)
    return max(counts[k] - usual, 0) ** 2 / (usual * (1 - 1 / len(counts)))
