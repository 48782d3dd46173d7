"""Ready-made noises and Pipelines, and the short names that the command knows them by."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from sklearn.pipeline import Pipeline

from ._labels import is_imbalanced
from ._sklearn_private import name_estimators
from .noise._base import BaseNoise
from .noise._comb import make_comb
from .noise._compression import CompressionNoise
from .noise._counter_fitted import CounterFittedNoise
from .noise._dropout import WordDropout
from .noise._erg import ERGNoise
from .noise._reorder import ReorderNoise
from .noise._typos import TypoNoise
from .noise._wordnet import WordNetNoise

Noises = str | BaseNoise | Sequence[str | BaseNoise] | Mapping[str, BaseNoise]


class _Preset(NamedTuple):
    make: Callable[..., BaseNoise]
    search_alphas: tuple[float, ...]
    test_alpha: float
    effect: str


PRESETS = {
    "wordnet": _Preset(WordNetNoise, (0.0, 0.5), 0.0, "swaps words for WordNet synonyms"),
    "counter-fitted": _Preset(
        CounterFittedNoise, (0.5, 0.75), 0.5, "swaps words for others of similar meaning"
    ),
    "compression": _Preset(CompressionNoise, (0.0, 0.5), 0.0, "deletes optional phrases"),
    "reorder": _Preset(ReorderNoise, (0.0, 0.5), 0.0, "moves phrases around"),
    "typo": _Preset(TypoNoise, (0.7, 0.9), 0.8, "makes keyboard slips"),
    "dropout": _Preset(WordDropout, (0.7, 0.9), 0.8, "deletes random words"),
    "comb": _Preset(
        make_comb,
        (0.0, 0.5),
        0.0,
        "picks wordnet, counter-fitted, compression or reorder for each text",
    ),
    "erg": _Preset(
        ERGNoise, (0.0, 0.5), 0.0, "rephrases sentences with the English Resource Grammar"
    ),
}
SEARCHED_BY_DEFAULT = ("wordnet", "typo", "dropout", "comb")
TESTED_BY_DEFAULT = ("wordnet", "counter-fitted", "compression", "reorder", "typo", "dropout")


def make_noise(name: str, alpha: float | None = None, **parameters: Any) -> BaseNoise:
    """Return the noise with this short name, at its own default α unless one is given."""
    if name not in PRESETS:
        raise ValueError(f"There is no noise {name!r}. Choose from {', '.join(PRESETS)}.")
    return PRESETS[name].make(**parameters, **({} if alpha is None else {"alpha": alpha}))


def listed_noises(noises: Noises) -> dict[str, str | BaseNoise]:
    """Name each of one or several noises, leaving short names as they are."""
    if not isinstance(noises, Mapping):
        noises = dict(name_estimators([noises] if isinstance(noises, str | BaseNoise) else noises))
    for noise in noises.values():
        if not isinstance(noise, str | BaseNoise):
            raise TypeError(f"Expected a noise or its short name, not {noise!r:.60}.")
    return dict(noises)


def probe_noises(noises: Noises) -> dict[str, BaseNoise]:
    """Name the noises. A short name stands for the strength that robustness is tested at."""
    return {
        name: make_noise(noise).set_params(alpha=PRESETS[noise].test_alpha)
        if isinstance(noise, str)
        else noise
        for name, noise in listed_noises(noises).items()
    }


def with_noise(noise: BaseNoise | None, classifier: Any) -> Pipeline:
    """Put a noise, if there is one, before a classifier."""
    return Pipeline(
        [*([("noise", noise)] if noise is not None else []), ("classifier", classifier)]
    )


def default_classifier(y: Any, **parameters: Any) -> Any:
    """Return the Kim CNN, with balanced class weights if the labels call for them."""
    from .cnn._classifier import KimCNNClassifier

    return KimCNNClassifier(class_weight="balanced" if is_imbalanced(y) else None, **parameters)
