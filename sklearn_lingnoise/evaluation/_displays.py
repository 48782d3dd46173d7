"""Plots, as scikit-learn's Display classes."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from matplotlib.ticker import PercentFormatter

from .._presets import Noises
from ._comparison import margin_of_error
from ._curves import DEFAULT_ALPHAS, robustness_curve
from ._embeddings import DEFAULT_SIZES, perturbation_curve
from ._scorers import fold_scores
from ._search_result import SearchResult

_ALPHA_LABEL = "α, the share left alone (1 is no noise)"


class _CurvesDisplay:
    """Named curves over one x axis. ``plot`` sets ``ax_``, ``figure_`` and ``lines_``."""

    _x_label = _ALPHA_LABEL
    _x_in_percent = False

    def __init__(
        self, x: Sequence[float], scores: Mapping[str, np.ndarray], score_name: str = "accuracy"
    ) -> None:
        self.x = np.asarray(x, dtype=float)
        self.scores = dict(scores)
        self.score_name = score_name

    def _margin(self, scores: np.ndarray) -> np.ndarray:
        return scores.std(axis=1)

    def plot(self, ax: Any = None, **line_kwargs: Any) -> Self:
        """Draw on ``ax``, or on a new figure."""
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.subplots(layout="constrained")[1]
        order = np.argsort(self.x)
        self.ax_, self.figure_, self.lines_ = ax, ax.figure, []
        for name, values in self.scores.items():
            scores = np.reshape(values, (len(order), -1))[order]
            means = scores.mean(axis=1)
            (line,) = ax.plot(self.x[order], means, **{"marker": "o", "label": name, **line_kwargs})
            self.lines_.append(line)
            if scores.shape[1] > 1:
                margin = self._margin(scores)
                ax.fill_between(
                    self.x[order],
                    means - margin,
                    means + margin,
                    color=line.get_color(),
                    alpha=0.15,
                    lw=0,
                )
        ax.set(xlabel=self._x_label, ylabel=self.score_name.replace("_", " ").capitalize())
        if self._x_in_percent:
            ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.legend()
        return self


class RobustnessCurveDisplay(_CurvesDisplay):
    """A fitted classifier's score against the α of test noise. Bands are one standard deviation.

    Parameters
    ----------
    x : sequence of float
        The values of α.
    scores : dict
        What :func:`robustness_curve` returned.
    score_name : str, default="accuracy"
        The label of the y axis.
    """

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        noises: Noises,
        *,
        alphas: Sequence[float] = DEFAULT_ALPHAS,
        ax: Any = None,
        **settings: Any,
    ) -> Self:
        """Compute :func:`robustness_curve`, which takes ``settings``, and plot it."""
        scores = robustness_curve(estimator, X, y, noises, alphas=alphas, **settings)
        scoring = settings.get("scoring", "accuracy")
        return cls(alphas, scores, scoring if isinstance(scoring, str) else "score").plot(ax)


class AlphaSearchDisplay(_CurvesDisplay):
    """Cross-validated scores against the α of training noise. Bands are 95% intervals.

    Parameters
    ----------
    x : sequence of float
        The values of α.
    scores : dict
        For each curve's name, scores with a row for each α and a column a fold.
    score_name : str, default="accuracy"
        The label of the y axis.
    """

    def _margin(self, scores: np.ndarray) -> np.ndarray:
        return margin_of_error(scores)

    @classmethod
    def from_search(cls, search: Any, *, ax: Any = None) -> Self:
        """Plot each metric of a fitted ``GridSearchCV`` whose only varying parameter is an α."""
        results = search.cv_results_
        varying = [
            k for k in results if k.startswith("param_") and len(set(map(repr, results[k]))) > 1
        ]
        if len(varying) != 1 or not varying[0].endswith("alpha"):
            raise ValueError(
                f"Exactly one parameter, an alpha, must vary in the search, not {varying}."
            )
        metrics = [
            key.removeprefix("mean_test_") for key in results if key.startswith("mean_test_")
        ]
        return cls(
            list(results[varying[0]]), {m: fold_scores(results, m) for m in metrics}, "score"
        ).plot(ax)

    @classmethod
    def from_result(cls, result: SearchResult, noise: str, *, ax: Any = None) -> Self:
        """Plot one noise of a :func:`search_noise` result, with the baseline at α=1."""
        rows = [0, *(k for k, candidate in enumerate(result.candidates) if candidate.name == noise)]
        if len(rows) == 1:
            raise ValueError(f"The search did not try a noise named {noise!r}.")
        curves = {"clean test text": result.clean[rows], "noisy test text": result.robustness[rows]}
        return cls([result.candidates[row].alpha for row in rows], curves, result.metric_name).plot(
            ax
        )


class PerturbationCurveDisplay(_CurvesDisplay):
    """Accuracy against the size of a gradient perturbation of the embeddings.

    Parameters
    ----------
    x : sequence of float
        The sizes.
    scores : dict
        For each model's name, what :func:`perturbation_curve` returned.
    """

    _x_label = "Size of the perturbation, as a share of the embeddings'"
    _x_in_percent = True

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        sizes: Sequence[float] = DEFAULT_SIZES,
        name: str = "model",
        ax: Any = None,
    ) -> Self:
        """Compute :func:`perturbation_curve` and plot it."""
        return cls(sizes, {name: perturbation_curve(estimator, X, y, sizes=sizes)}).plot(ax)
