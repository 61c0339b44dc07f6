"""An example as a token table."""

from ...compiler.checks.examples import field_of, name_of
from ...grammar.nodes import Example, Item, TaggedWord
from ...runtime.corpus.tokens import Tokens, TokenTable
from ...runtime.features.registry import REACH
from ...runtime.program import Program
from ...runtime.tags.layers import LAYERS, NO_FEATS, tag_of
from ...runtime.tags.tagset import ABSENT, Tagset

_Analysis = dict[str, str]


def as_table(example: Example, program: Program) -> TokenTable:
    """A tagger with an empty analysis abstains, and rules see the first one's tag in its place."""
    taggers = max(program.taggers, *(len(word.analyses) for word in example.words))
    words = [word.word.text.encode() for word in example.words]
    starts = [index == 0 for index in range(len(words))]
    analyses = [[_named(_items(word, k), program.tagset) for word in example.words] for k in range(taggers)]
    said = [
        Tokens(words, starts, [*map(_tag, own)], [each.get("Lemma", "") for each in own], [], [])
        for own in analyses
    ]
    seen = [own._replace(tags=[tag or first for tag, first in zip(own.tags, said[0].tags)]) for own in said]
    table = TokenTable.from_lists(said)
    table = table.seen_as(TokenTable.from_lists(seen).taggers, table.votes)
    fields = {}
    for name, tagger in program.fields:
        given = [{field_of(key): value for key, value in each.items()} for each in analyses[tagger - 1]]
        fields[name, tagger] = [""] * REACH + [each.get(name, "") for each in given] + [""] * REACH
    table.fields = fields
    return table


def _items(word: TaggedWord, tagger: int) -> tuple[Item, ...]:
    return word.analyses[tagger % len(word.analyses)] if word.analyses else ()


def _named(items: tuple[Item, ...], tagset: Tagset) -> _Analysis:
    return {name_of(item, tagset): item.value.text for item in items}


def _tag(analysis: _Analysis) -> str:
    """A UPOS without features has the empty list, unless `Feats=0` says that its tagger gives none."""
    pairs = [
        f"{name}={value}" for name, value in analysis.items() if name not in LAYERS and not field_of(name)
    ]
    feats = "|".join(filter(None, [analysis.get("Feats"), *pairs])) or NO_FEATS * ("UPOS" in analysis)
    return tag_of([analysis.get("UPOS", ""), "" if feats == ABSENT else feats, analysis.get("XPOS", "")])
