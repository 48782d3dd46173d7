"""Ready-made noises and Pipelines, and the short names that the command knows them by."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sklearn.pipeline import Pipeline

from ._labels import is_imbalanced
from .noise._base import BaseNoise
from .noise._comb import make_comb
from .noise._compression import CompressionNoise
from .noise._counter_fitted import CounterFittedNoise
from .noise._dropout import WordDropout
from .noise._erg import ERGNoise
from .noise._reorder import ReorderNoise
from .noise._typos import TypoNoise
from .noise._wordnet import WordNetNoise


class _Preset(NamedTuple):
    make: Callable[..., BaseNoise]
    search_alphas: tuple[float, ...]
    test_alpha: float


PRESETS = {
    "wordnet": _Preset(WordNetNoise, (0.0, 0.5), 0.0),
    "counter-fitted": _Preset(CounterFittedNoise, (0.5, 0.75), 0.5),
    "compression": _Preset(CompressionNoise, (0.0, 0.5), 0.0),
    "reorder": _Preset(ReorderNoise, (0.0, 0.5), 0.0),
    "typo": _Preset(TypoNoise, (0.7, 0.9), 0.8),
    "dropout": _Preset(WordDropout, (0.7, 0.9), 0.8),
    "comb": _Preset(make_comb, (0.0, 0.5), 0.0),
    "erg": _Preset(ERGNoise, (0.0, 0.5), 0.0),
}
SEARCHED_BY_DEFAULT = ("wordnet", "typo", "dropout", "comb")
TESTED_BY_DEFAULT = ("wordnet", "counter-fitted", "compression", "reorder", "typo", "dropout")


def make_noise(name: str, alpha: float | None = None, **parameters: Any) -> BaseNoise:
    """Return the noise with this short name, at its own default α unless one is given."""
    if name not in PRESETS:
        raise ValueError(f"There is no noise {name!r}. Choose from {', '.join(PRESETS)}.")
    return PRESETS[name].make(**parameters, **({} if alpha is None else {"alpha": alpha}))


def probe_noise(name: str) -> BaseNoise:
    """Return the noise with this short name, at the strength that robustness is tested at."""
    return make_noise(name).set_params(alpha=PRESETS[name].test_alpha)


def with_noise(noise: BaseNoise | None, classifier: Any) -> Pipeline:
    """Put a noise, if there is one, before a classifier."""
    return Pipeline(
        [*([("noise", noise)] if noise is not None else []), ("classifier", classifier)]
    )


def default_classifier(y: Any, **parameters: Any) -> Any:
    """Return the Kim CNN, with balanced class weights if the labels call for them."""
    from .cnn._classifier import KimCNNClassifier

    return KimCNNClassifier(class_weight="balanced" if is_imbalanced(y) else None, **parameters)
