"""How often the merge and each tagger give what a person answered, where there is no other gold."""

from typing import Any

from ...runtime.errors import InputError
from ..inputs import Inputs, Reviewed
from ..layer_scores import LayerScore


class AnswerScore(Reviewed):
    as_udeval = False

    def __init__(self, layers: dict[str, LayerScore], texts: Inputs) -> None:
        if not layers:
            raise InputError(f"{texts.answers_path}: there is no answer on this text to score")
        self.layers, self.texts, self.names = layers, texts, texts.names

    def to_json(self) -> dict[str, Any]:
        return {
            "answers": sum(score.merged.gold for score in self.layers.values()),
            "names": self.names,
            "layers": {layer: score.to_json(len(self.names)) for layer, score in self.layers.items()},
        }
