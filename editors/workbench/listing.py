"""Tokens, scores and changes as the page gets them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...review.asking.phrase import name_in_questions
from ...review.compare import KINDS
from ...review.effects.resident import Run
from ...review.effects.tokens import REACH, token_at
from ...runtime.engine.reasons import spell_out
from ...runtime.tags.layers import LAYERS

Json = dict[str, Any]
#: How many tokens a list starts with.
PAGE = 20


def sentence(run: Run, token: int, reach: int = REACH) -> Json:
    """The words around a token, each of which can then be asked about by its number."""
    batch, row = run.place(token)
    whole = batch.sentence(row)
    start, stop = max(whole.start, row - reach), min(whole.stop, row + reach + 1)
    file = f"{name_in_questions(run.corpus.texts, batch.vocabulary.file)}, " * run.corpus.texts.are_folders
    return {
        "id": token,
        "place": f"{file}token {batch.table.before + row - batch.table.start + 1:,}",
        "first": token - (row - start),
        "words": batch.vocabulary.spelling.each(batch.table.words[start:stop]),
        "cut": [start > whole.start, stop < whole.stop],
    }


def listed(run: Run, token: int, layer: str, old: str | None = None) -> Json:
    _, taggers, merged, gold = token_at(*run.place(token), layer)
    values = {*taggers, merged, gold, old or ""} if layer != "Lemma" else ()
    return sentence(run, token) | {
        "layer": layer,
        "taggers": list(zip(run.corpus.names, taggers)),
        "merged": merged,
        "gold": gold,
        "old": old,
        "readings": [(value, spell_out(run.corpus.tagset, value)) for value in values],
    }


def listing(run: Run, tokens: Sequence[int], layer: str, limit: int) -> Json:
    shown = run.not_held_back(tokens)
    return _page(len(tokens), len(shown), [listed(run, token, layer) for token in shown[:limit]])


def _page(total: int, visible: int, first: list[Json]) -> Json:
    """The first few of some tokens. Those that are held back are only counted."""
    return {"total": total, "heldBack": total - visible, "tokens": first}


def accuracy(run: Run, earlier: Run | None) -> list[Json]:
    rows = []
    for layer, score in run.scores.items():
        best = max(score.taggers, key=lambda k: score.taggers[k].score)
        rows.append(
            {
                "layer": layer,
                **score.merged.to_json(),
                "before": earlier and earlier.scores.get(layer, score).merged.correct,
                "best": (run.corpus.names[best - 1], score.taggers[best].score),
                "heldBack": run.held_back_scores.get(layer),
                "heldBackBefore": earlier and earlier.held_back_scores.get(layer),
            }
        )
    return rows


def changes(run: Run, earlier: Run, limit: int) -> Json:
    """How many values of each layer have each outcome, and the first few of each outcome."""
    found = run.changes(earlier)
    visible = set(run.not_held_back([change.token for change in found]))
    counts = Counter((change.layer, change.outcome) for change in found)
    held = Counter((change.layer, change.outcome) for change in found if change.token not in visible)
    groups = {}
    for outcome in KINDS:
        own = [change for change in found if change.outcome == outcome]
        shown = [change for change in own if change.token in visible]
        first = [listed(run, token, layer, old) for token, layer, _, old in shown[:limit]]
        groups[outcome] = _page(len(own), len(shown), first)
    return {
        "layers": [
            {
                "layer": layer,
                "all": {outcome: counts[layer, outcome] for outcome in KINDS},
                "heldBack": {outcome: held[layer, outcome] for outcome in KINDS},
            }
            for layer in LAYERS
            if any(counts[layer, outcome] for outcome in KINDS)
        ],
        "groups": groups,
    }
