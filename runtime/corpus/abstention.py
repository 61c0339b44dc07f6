"""Keep from the rules what they cannot judge, and from the output what is in another code set."""

from collections import Counter
from collections.abc import Sequence
from operator import is_

from ..cache import Cache, put, rows_where
from ..errors import InputError
from ..features.registry import parse_feature
from ..program import Program
from ..tags.layers import NO_LEMMA, TAG_LAYERS, layers_of, tag_of
from ..tags.tagset import Tagset, TagTable, UdTagset
from .code_sets import codes_in, differ, has_codes, is_foreign
from .profiles import OrderCheck, Profile
from .tokens import EDGE, Spell, Tokens, TokenTable

#: How many tokens are looked at to judge whether the tags fit.
SAMPLE = 2_000


class Abstention:
    """A tagger *abstains* where its token is unpaired or untagged, or its XPOS is outside the table.

    It then has no vote, and rules see the first tagger's tag in its place. Where the first tagger's XPOS is
    outside the table, all abstain. A tagger is a *witness* in a layer for which it has another code set:
    rules see its values there, but it has no vote. `legacy` judges punctuation as strictly as words.
    """

    def __init__(
        self,
        program: Program,
        names: Sequence[str],
        spell: Spell,
        marks: Sequence[set[str]],
        legacy: bool = False,
    ) -> None:
        self._program, self._names, self._spell, self._marks = program, names, spell, marks
        self._legacy = legacy
        self._order = OrderCheck(Profile(program.module.get("PROFILE", ())), program.name, names, spell)
        self._table = program.tagset if isinstance(program.tagset, TagTable) else None
        self._known = {EDGE, *(self._table.tags if self._table else ())}
        self._samples: list[list[str]] = [[] for _ in names]
        #: For each tagger, the layers in which it is a witness.
        self.witnessed: list[frozenset[str]] = [frozenset()] * len(names)
        self._votes: Cache[frozenset[str], Cache[str, str]] = Cache(_without)
        #: How many tokens had a tag outside the table, and the commonest such tags.
        self.unknown = 0
        self.unknown_tags: Counter[str] = Counter()

    def notes(self) -> list[str]:
        return [
            f"{name} has another code set for {' and '.join(sorted(layers))}: rules can test those values, "
            "but they are never written"
            for name, layers in zip(self._names, self.witnessed)
            if layers
        ]

    def __call__(self, table: TokenTable) -> TokenTable:
        """The table as rules see it. The first of a file must hold `SAMPLE` tokens, if the file does."""
        if self._order.is_done:
            return self._marked(table)
        # A wrong order would otherwise be blamed on a code set.
        self._order.require_kinds(table)
        marked = self._marked(table)
        self._order.require_habits(marked)
        return marked

    def pass_over(self, table: TokenTable) -> None:
        """Judge the code sets by a text's start, which another process decides and checks for order."""
        self._order.is_done = True
        self._sample(table)

    def _sample(self, table: TokenTable) -> None:
        if len(self._samples[0]) < SAMPLE:
            for sample, each in zip(self._samples, table.said):
                sample += each.tags[table.start : table.stop][: SAMPLE - len(sample)]
            self._judge()

    def _marked(self, table: TokenTable) -> TokenTable:
        self._sample(table)
        votes = [self._own(each, layers) for each, layers in zip(table.said, self.witnessed)]
        strange = [self._strange(each.tags, table.words) for each in votes]
        if not any(strange):
            return table if all(map(is_, votes, table.said)) else table.seen_as(table.said, votes)
        self._count({row: tag for found in strange[::-1] for row, tag in found.items() if tag}, table.rows)
        seen, first = table.said.copy(), table.said[0].tags
        for_all = [row for row, tag in strange[0].items() if tag or self._legacy]
        for k, found in enumerate(strange[1:], 1):
            silent = [row for row in found if not seen[k].tags[row]]
            unjudged = [*(row for row, tag in found.items() if tag), *for_all]
            unjudged = [row for row in unjudged if votes[k].tags[row] != first[row]]
            seen[k] = seen[k]._replace(tags=_with(seen[k].tags, silent + unjudged, first))
            blanks = [""] * len(first) if unjudged else []
            tags, lemmas = (_with(column, unjudged, blanks) for column in (votes[k].tags, votes[k].lemmas))
            votes[k] = votes[k]._replace(tags=tags, lemmas=lemmas)
        return table.seen_as(seen, votes)

    def check_again(self, table: TokenTable, earlier: "Abstention") -> None:
        """Check the rules against a table that was marked for earlier ones, under the same tagset."""
        is_new = self._program.module.get("PROFILE") != earlier._program.module.get("PROFILE")
        if is_new and not self._order.is_done:
            self._order.require_kinds(table)
            self._order.require_habits(table)
        if not table.before:
            self._samples = earlier._samples
            self._judge()

    def _own(self, said: Tokens, witnessed: frozenset[str]) -> Tokens:
        """What a tagger has to give."""
        if witnessed:
            said = said._replace(tags=self._votes[witnessed].each(said.tags))
        if NO_LEMMA in said.lemmas:
            said = said._replace(lemmas=[lemma * (lemma != NO_LEMMA) for lemma in said.lemmas])
        return said

    def _strange(self, tags: list[str], words: list[bytes]) -> dict[int, str]:
        """The rows in which one tagger abstains, with its XPOS."""
        if self._known.issuperset(tags) if self._table else all(tags):
            return {}
        strange = {""}
        if self._table:
            self._known.update(*self._marks)
            new = set(tags) - self._known
            strange |= {tag for tag in new if layers_of(tag).xpos not in self._known and layers_of(tag).xpos}
            if len(self._known) < Cache.LIMIT:
                self._known |= new - strange
            if new.isdisjoint(strange):
                return {}
        return {
            row: layers_of(tags[row]).xpos
            for row in rows_where(map(strange.__contains__, tags))
            if not tags[row] or self._legacy or any(map(str.isalnum, self._spell(words[row])))
        }

    def _count(self, unknown: dict[int, str], rows: range) -> None:
        tags = [tag for row, tag in unknown.items() if row in rows]
        self.unknown += len(tags)
        full = len(self.unknown_tags) >= SAMPLE
        self.unknown_tags.update(tag for tag in tags if not full or tag in self.unknown_tags)

    def _judge(self) -> None:
        """In each layer, the first tagger that has it sets the code set. For XPOS, a table does."""
        witnessed: list[set[str]] = [set() for _ in self._samples]
        by_tagger = [dict(zip(TAG_LAYERS, zip(*map(layers_of, sample)))) for sample in self._samples]
        for layer in TAG_LAYERS:
            having = [(k, each[layer]) for k, each in enumerate(by_tagger) if has_codes(each[layer])]
            for k, values in having:
                if layer == "XPOS" and self._table:
                    is_witness = bool(misfit := _misfit(self._table, values))
                    if misfit and k == having[0][0]:
                        raise InputError(f"{self._names[k]}: {misfit}")
                else:
                    is_witness = k != having[0][0] and differ(layer, having[0][1], values)
                witnessed[k] |= {layer} if is_witness else set()
            if layer == "XPOS" and self._table and not having:
                raise InputError(
                    f"{self._names[0]}: the rules need tags of {self._table.name}, and it has no XPOS"
                )
        self.witnessed = list(map(frozenset, witnessed))
        if self._program.needs_ud and not any(map(Tagset.is_ud, set().union(*self._samples))):
            raise InputError(
                f"{self._names[0]}: the rules test attributes, but its tags are not UD features; "
                "name a tag table with --tagset"
            )
        self._require_writable(by_tagger)

    def _require_writable(self, by_tagger: list[dict[str, tuple[str, ...]]]) -> None:
        """Refuse rules that would write in another code set, or that name a winner with nothing to give."""
        program, own = self._program, codes_in(by_tagger[0]["XPOS"])
        default = program.otherwise.get("Tagger")
        choices = program.rules if any(self.witnessed) else ()
        winners = {tagger for n, (tagger, line) in enumerate(choices) if line or default in (n, None)}
        for k, (layers, values) in enumerate(zip(self.witnessed, by_tagger), 1):
            if layers and k in winners and not any(any(values[layer]) for layer in values.keys() - layers):
                layer = min(layers)
                ours, theirs = (next(iter(codes_in(each[layer])), "none") for each in (by_tagger[0], values))
                raise InputError(
                    f"{self._names[0]} and {self._names[k - 1]} use different code sets, as {ours} and "
                    f"{theirs} show, so no rule can give the tag to tagger {k}; convert one, or only test "
                    "its tags"
                )
        corrections = program.corrections.actions if program.corrections else {}
        edits = ((n, edit) for n, each in corrections.items() for edit in each.edits)
        for number, action in edits:
            if action.part == "Lemma" or action.template:
                continue
            source = parse_feature(action.value) if action.copies else None
            if source and source.tagger:
                is_wrong = _layer_read(source.base, program.tagset) in self.witnessed[source.tagger - 1]
            else:
                is_wrong = action.part in ("Tag", "XPOS") and not source and not self._table
                is_wrong = is_wrong and not Tagset.is_ud(action.value) and is_foreign(action.value, own)
            if is_wrong:
                raise InputError(
                    f"{program.place(number).under(program.name)}: the rule would write {action.value}, "
                    f"which is not in the code set of {self._names[0]}"
                )


def _layer_read(base: str, tagset: Tagset) -> str:
    if base in TAG_LAYERS:
        return base
    if isinstance(tagset, TagTable) or (base in ("Tag", "POS") and not isinstance(tagset, UdTagset)):
        return "XPOS"
    return "UPOS" if base in ("Tag", "POS") else "Feats"


def _misfit(table: TagTable, values: Sequence[str]) -> str:
    """Why a table is not that of some XPOS values, or "" where it is."""
    codes = codes_in(values)
    strange = Counter({code: count for code, count in codes.items() if code not in table.tags})
    if 2 * strange.total() <= codes.total():
        return ""
    return (
        f"{table.name} fits few of its tags: it lacks {strange.total():,} of the first {codes.total():,}, "
        f"such as {next(iter(strange))}, and has tags such as {next(iter(table.tags))}"
    )


def _without(layers: frozenset[str]) -> Cache[str, str]:
    def strip(tag: str) -> str:
        return tag_of(value * (name not in layers) for name, value in zip(TAG_LAYERS, layers_of(tag)))

    return Cache(lambda tag: tag if tag == EDGE else strip(tag))


def _with(column: list[str], rows: list[int], values: list[str]) -> list[str]:
    """The column with other values in some rows. It is copied only if it changes."""
    if not column or not rows:
        return column
    changed = column.copy()
    put(changed, rows, map(values.__getitem__, rows))
    return changed
