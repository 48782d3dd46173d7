"""What the noises that need no parser share."""

from typing import Any, ClassVar

from .._seeds import RandomState
from ._base import BaseNoise
from ._protection import Protect
from ._sampler import Corpus
from ._words import WordPicker


class WordNoise(BaseNoise):
    """A noise whose unit is any word that the guards do not hold back."""

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **BaseNoise._parameter_constraints,
        "keep_negation": ["boolean"],
        "keep_names": ["boolean"],
    }

    def __init__(
        self,
        *,
        alpha: float = 0.9,
        keep_negation: bool = True,
        keep_names: bool = True,
        protect: Protect = None,
        random_state: RandomState = None,
    ) -> None:
        super().__init__(alpha=alpha, protect=protect, random_state=random_state)
        self.keep_negation = keep_negation
        self.keep_names = keep_names

    def _picker(self, corpus: Corpus) -> WordPicker:
        return WordPicker(corpus.packed, self.alpha, self.keep_negation, self.keep_names)
