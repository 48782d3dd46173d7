"""Many draws of noise for classifiers that read their training texts once."""

from collections import Counter
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from ._labels import encode_labels, row_weights
from ._noisy_texts import accept_texts, check_clean_texts
from ._sklearn_private import HasMethods, Interval
from .noise._base import BaseNoise


def _inner_has(method: str) -> Any:
    return available_if(lambda self: hasattr(getattr(self, "estimator_", self.estimator), method))


class AugmentedClassifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):
    """Fit any text classifier on several draws of noise at once.

    A row's draws share its weight, so regularisation means what it did without noise. Draws that
    come out the same are merged. A classifier without ``sample_weight`` gets all draws unweighted.

    Put searches and early stopping around this estimator: inside it, they would find draws of one
    text on both sides of their split.

    Parameters
    ----------
    estimator : classifier
        Anything that fits on strings, such as a Pipeline of TF-IDF and a linear model.
    noise : BaseNoise
        The noise, with its own ``alpha`` and ``random_state``.
    n_draws : int, default=10
        The number of draws.

    Attributes
    ----------
    estimator_ : classifier
        The fitted clone.
    classes_ : ndarray
        The labels.
    n_noise_draws_ : int
        The draws trained on.

    Examples
    --------
    >>> from sklearn.feature_extraction.text import TfidfVectorizer
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn_lingnoise import TypoNoise
    >>> linear = make_pipeline(TfidfVectorizer(), LogisticRegression())
    >>> model = AugmentedClassifier(linear, TypoNoise(random_state=0))
    >>> model.fit(["good film", "bad film"], ["pos", "neg"]).predict(["good"]).tolist()
    ['pos']
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "estimator": [HasMethods(["fit", "predict"])],
        "noise": [BaseNoise],
        "n_draws": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(self, estimator: Any, noise: BaseNoise, *, n_draws: int = 10) -> None:
        self.estimator = estimator
        self.noise = noise
        self.n_draws = n_draws

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Draw the noise and fit a clone of ``estimator``."""
        self._validate_params()
        noisy = self.noise.fit_transform(X)
        classes, labels = encode_labels(y, len(noisy))
        weights = row_weights(classes, labels, None, sample_weight)
        draws = zip(*(noisy.draw(number) for number in range(self.n_draws)), strict=True)
        estimator = clone(self.estimator)
        if keyword := _weight_keyword(estimator):
            counted = [
                (row, *item) for row, texts in enumerate(draws) for item in Counter(texts).items()
            ]
            rows, texts, counts = map(list, zip(*counted, strict=True))
            estimator.fit(
                texts, classes[labels[rows]], **{keyword: weights[rows] * counts / self.n_draws}
            )
        elif sample_weight is None:
            estimator.fit(
                [text for texts in draws for text in texts], classes[labels].repeat(self.n_draws)
            )
        else:
            raise ValueError(f"sample_weight was given, but {self.estimator!r:.80} takes none.")
        self.estimator_, self.n_noise_draws_ = estimator, self.n_draws
        self.classes_ = getattr(estimator, "classes_", classes)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return the labels of clean texts."""
        return self._call("predict", X)

    @_inner_has("predict_proba")
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the probabilities of clean texts."""
        return self._call("predict_proba", X)

    @_inner_has("decision_function")
    def decision_function(self, X: Any) -> np.ndarray:
        """Return the decision values of clean texts."""
        return self._call("decision_function", X)

    def __sklearn_tags__(self) -> Any:
        return accept_texts(super().__sklearn_tags__())

    def _call(self, method: str, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return getattr(self.estimator_, method)(check_clean_texts(X))


def _weight_keyword(estimator: Any) -> str | None:
    """Return the argument of ``fit`` that takes row weights to the classifier, if there is one."""
    routing = get_config()["enable_metadata_routing"]
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        if (
            routing
            and hasattr(last, "set_fit_request")
            and has_fit_parameter(last, "sample_weight")
        ):
            last.set_fit_request(sample_weight=True)
        inner = _weight_keyword(last)
        return inner and (inner if routing else f"{name}__{inner}")
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None
