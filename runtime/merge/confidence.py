"""How likely each merged value is to be right: for explanations and traces, and written into the output."""

from ..corpus.cursor import Cursor
from ..engine.decide import Decided, Engine
from ..errors import InputError
from ..program import Program
from ..tags.layers import LAYERS, by_layer, column_in
from ..tags.tagset import Tagset, TagTable

#: By layer, a probability for each row of a table. It is None where there is no value to judge.
Probabilities = dict[str, list[float | None]]

#: Rounding must not make a value look certain. Only a person's answer is.
_MOST = 0.999


def confidence_of(engine: Engine, tagset: Tagset, decided: Decided) -> Probabilities:
    """It is empty where the rules have no CONFIDENCE lines."""
    by_rules = decided.by_rules or decided
    estimated = engine.confidence(by_rules)
    found: Probabilities = {}
    for layer in filter(estimated.__contains__, LAYERS):
        values = column_in(layer, by_rules.chosen.tags, by_rules.chosen.lemmas)
        if layer == "XPOS" and isinstance(tagset, TagTable):
            values = [value * (value in tagset.tags) for value in values]
        probabilities = estimated[layer].clip(max=_MOST).tolist()
        found[layer] = [probability if value else None for probability, value in zip(probabilities, values)]
    for row, answers in decided.answers.items():
        _mark_answered(found, decided, by_rules, row, [each.layer for each in answers])
    return found


def _mark_answered(
    found: Probabilities, decided: Decided, by_rules: Decided, row: int, layers: list[str]
) -> None:
    """Nothing is known of a value that only followed an answer."""
    old, new = (by_layer(each.chosen.tags[row], each.chosen.lemmas[row]) for each in (by_rules, decided))
    for layer, column in found.items():
        if layer in layers:
            column[row] = 1.0
        elif old.get(layer) != new.get(layer):
            column[row] = None


def confidence_at(found: Probabilities, row: int) -> dict[str, float]:
    """One token's, rounded as it is written."""
    own = {layer: column[row] for layer, column in found.items()}
    return {layer: round(value, 3) for layer, value in own.items() if value is not None}


class ConfidenceWriter:
    """Adds `ConfidenceUPOS` and the like to the first input's tokens, for each layer that has one."""

    def __init__(self, first: Cursor, engine: Engine, program: Program) -> None:
        from ..formats.added import AddedFields

        self._engine, self._tagset = engine, program.tagset
        self.layers = [layer for layer in first.layers if layer in program.confidence]
        if not self.layers:
            raise InputError(
                f"{first.reader.name}: it has no layer for which {program.name} gives a confidence"
            )
        self._added = AddedFields(first.reader, [f"Confidence{layer}" for layer in self.layers])
        if taken := self._added.taken_headings():
            raise InputError(f"{first.reader.name}: it has a column {taken[0]} already; remove that first")

    def add(self, decided: Decided, spacing: list[bytes], tokens: list[bytes]) -> None:
        """Edit a table's columns of spacing and of tokens in place."""
        table, found = decided.table, confidence_of(self._engine, self._tagset, decided)
        own = slice(table.start, table.stop)
        texts = [
            ["" if each is None else f"{each:.3f}" for each in found[layer][own]] for layer in self.layers
        ]
        tokens[own] = self._added.written(tokens[own], list(range(len(table.rows))), list(zip(*texts)))
        if not table.before:
            spacing[table.start] = self._added.opening(spacing[table.start])
