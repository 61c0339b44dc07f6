"""The requests that find tokens: by kind of error or of disagreement, by a condition, or one by one."""

import re
from collections import Counter, defaultdict

from ...grammar.printer import format_value
from ...review.effects.kinds import Kind
from ...review.effects.resident import Run
from ...review.explain import explain_row
from ...review.search.query import Query
from ...review.text import format_reasons
from ...runtime.errors import InputError
from ...runtime.features.registry import chosen_names, feature_names
from ...runtime.tags.layers import LAYERS
from .listing import PAGE, Json, listing, sentence
from .session import Session

#: How many groups of a search's hits are listed.
_GROUPS = 50
#: How many words on each side an explanation shows.
_WHOLE_SENTENCE = 60


def _kinds(run: Run, of: str) -> dict[Kind, list[int]]:
    return run.errors if of == "errors" else run.disagreements


def kinds(session: Session, tab: str, text: str, of: str, layer: str = "", limit: int = PAGE) -> Json:
    """`of` is "errors" or "disagreements". Without any gold, there are only those."""
    with session.viewing(tab, text) as run:
        offered = ["errors"] * bool(run.scores) + ["disagreements"] * (len(run.corpus.names) > 1)
        of = of if of in offered else next(iter(offered), "disagreements")
        found = {kind: run.not_held_back(tokens) for kind, tokens in _kinds(run, of).items()}
        layers = {kind.layer for kind, tokens in found.items() if tokens}
        layer = layer if layer in layers else ""
        shown = [kind for kind, tokens in found.items() if tokens and layer in ("", kind.layer)]
        shown.sort(key=lambda kind: -len(found[kind]))
        return {
            "of": of,
            "offered": offered,
            "layer": layer,
            "layers": [name for name in LAYERS if name in layers],
            "total": len(shown),
            "kinds": [
                {
                    "kind": kind,
                    "title": kind.title(run.corpus.tagset, of == "errors"),
                    "count": len(found[kind]),
                    "agreed": run.agreed(kind, found[kind]) if of == "errors" else None,
                }
                for kind in shown[:limit]
            ],
        }


def kind(session: Session, tab: str, text: str, of: str, kind: list[str], limit: int = PAGE) -> Json:
    with session.viewing(tab, text) as run:
        wanted = Kind(*kind)
        tokens = _kinds(run, of).get(wanted, [])
        return {
            "title": wanted.title(run.corpus.tagset, of == "errors"),
            **listing(run, tokens, wanted.layer, limit),
        }


def features(session: Session) -> Json:
    tagset, taggers = session.corpus.tagset, len(session.corpus.names)
    return {"features": ["Lower", *chosen_names(tagset), *feature_names(tagset, taggers)]}


def search(
    session: Session, tab: str, text: str, where: str, by: str = "", group: str = "", limit: int = PAGE
) -> Json:
    """A lone word stands for itself. `group` picks the hits that have some values of the `by` features."""
    if re.fullmatch(r"[^\s=\[]+", where.strip()):
        where = f"Lower = {format_value(where.strip().lower())}"
    with session.viewing(tab, text) as run:
        query = Query(where, re.findall(r"[^\s,]+", by), run.rules.program, run.rules.source)
        hits: list[int] = []
        groups: defaultdict[str, list[int]] = defaultdict(list)
        for batch, shift in run.numbered():
            found = query.find(batch.decided, batch.engine.corpus.taggers[0].reader.spell)
            for row, values in zip(found.rows, found.values):
                hits.append(row + shift)
                groups[" · ".join(values)].append(row + shift)
        sizes = Counter({name: len(tokens) for name, tokens in groups.items() if query.by})
        return {
            "hits": len(hits),
            "groups": sizes.most_common(_GROUPS),
            "groupCount": len(sizes),
            **listing(run, groups[group] if group and query.by else hits, "Tag", limit),
        }


def explain(session: Session, tab: str, text: str, token: int) -> Json:
    with session.viewing(tab, text) as run:
        if not 0 <= token < run.corpus.offsets[-1]:
            raise InputError("the text has no such token")
        batch, row = run.place(token)
        found = explain_row(batch, run.rules, row, run.corpus.names)
        analyses = [*zip(found.names, found.taggers), ("Merged", found.merged)]
        if found.gold and found.gold.layers and run.not_held_back([token]):
            analyses.append(("Gold", found.gold))
        return sentence(run, token, _WHOLE_SENTENCE) | {
            "analyses": [{"name": name, **each._asdict()} for name, each in analyses],
            "reasons": format_reasons(found, run.rules),
            "isTree": run.source.is_tree,
            "lines": sorted({reason.line for reason in found.reasons if not reason.place.included} - {0}),
        }
