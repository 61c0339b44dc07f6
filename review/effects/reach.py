"""Which sentences an edit of the rules can reach, so that only those need deciding again.

Between the rules that two files begin and end with alike lies a block that differs. In a sentence where no
rule of either block holds, both files do the same.
"""

from collections.abc import Sequence
from itertools import chain, takewhile
from operator import eq

from ...grammar import nodes
from ...runtime.engine.back_ends import BackEnds
from ...runtime.engine.decide import Decided
from ...runtime.features.describe import shared_describer
from ...runtime.ir import Choice, Rule, features_of
from ...runtime.program import Program, RuleList
from ...runtime.tags.tagset import ABSENT
from ..rule_source import RuleSource
from ..sentences import Sentences

#: The rows of a table are compared as the programs' tagsets.
_MAY_DIFFER = nodes.Rule, nodes.Comment, nodes.TagRow


def is_local(old: RuleSource, new: RuleSource) -> bool:
    """Whether two files differ only in choices and corrections, which their modules list."""

    def others(rules: RuleSource) -> object:
        assert rules.source
        kept = [each for each in rules.source.statements if not isinstance(each, _MAY_DIFFER)]
        return kept, rules.program.tagset, rules.program.choices.keys()

    programs = old.program, new.program
    are_listed = all(each.rules for program in programs for each in program.choices.values())
    return are_listed and not any(program.weights for program in programs) and others(old) == others(new)


def _choices(program: Program) -> list[Rule]:
    """All the lists in the file's order, which settles between them too."""
    return sorted(
        rule._replace(action=Choice(target, *program.choice(rule.number)[1:]))
        for target, rules in program.choices.items()
        for rule in rules.rules
    )


def _blocks(old: Sequence[Rule], new: Sequence[Rule]) -> tuple[int, Sequence[Rule], Sequence[Rule]]:
    """How many rules are alike at the start, and then the block of each."""
    one, other = ([(rule.tests, rule.action) for rule in rules] for rules in (old, new))
    start = len([*takewhile(bool, map(eq, one, other))])
    end = len([*takewhile(bool, map(eq, one[start:][::-1], other[start:][::-1]))])
    return start, old[start : len(old) - end], new[start : len(new) - end]


class Reach:
    """For an edit that `is_local`."""

    def __init__(self, old: Program, new: Program) -> None:
        self._searches = {**old.searches, **new.searches}
        self._lexicon = new.lexicon or old.lexicon
        self._describer = shared_describer(new.tagset, ABSENT)
        _, dropped, added = _blocks(_choices(old), _choices(new))
        self._choices = self._listed([*dropped, *added])
        corrections = [each.corrections.rules if each.corrections else () for each in (old, new)]
        start, dropped, added = _blocks(*corrections)
        #: The numbers of the old corrections that come before the block, and of those in it.
        self._earlier = {rule.number for rule in corrections[0][:start]}
        self._dropped = {rule.number for rule in dropped}
        self._added = self._listed(added)

    def _listed(self, rules: Sequence[Rule]) -> RuleList:
        numbered = [rule._replace(number=number) for number, rule in enumerate(rules)]
        features = features_of(chain.from_iterable(rule.guards for rule in rules))
        return RuleList(features, None, numbered, len(rules), self._searches)

    def rows(self, old: Sentences) -> list[int]:
        """The rows of the sentences that may now be decided otherwise."""
        table, decided = old.table, old.decided
        spell = old.engine.corpus.taggers[0].reader.spell
        back_ends = BackEnds(self._describer, spell, "tables", self._searches, self._lexicon)
        # A tag's correction may bring a lemma along later, so lemmas are known only where there was none.
        reached = {c.row for c in decided.corrections if c.rule in self._dropped or self._added.sees_lemmas}
        before = Decided(table, decided.disputes).chosen
        if self._added.sees_lemmas:
            before.lemmas.put(table.rows, decided.chosen.lemmas[old.rows])
        for change in decided.corrections:
            if change.rule in self._earlier and change.target == "tag":
                before.tags.put([change.row], [change.new])
        asked = (self._choices, decided.disputes.rows, None), (self._added, table.rows, before)
        for rules, rows, chosen in asked:
            if rules.rules and rows:
                found = back_ends.first_match(rules, table, rows, chosen)
                reached.update(row for row, rule in zip(rows, found) if rule != rules.no_rule)
        return [row for rows in dict.fromkeys(map(old.sentence, sorted(reached))) for row in rows]
