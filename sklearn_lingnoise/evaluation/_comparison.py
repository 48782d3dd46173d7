"""Paired comparison of candidates that were scored on the same folds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from ._scorers import fold_scores


@dataclass(frozen=True)
class Comparison:
    """A candidate's mean score less the baseline's, with a confidence interval."""

    difference: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        """One of "better", "worse" and "no detectable difference"."""
        return (
            "better" if self.low > 0 else "worse" if self.high < 0 else "no detectable difference"
        )

    def __str__(self) -> str:
        return f"{self.difference:+.3f} [{self.low:+.3f}, {self.high:+.3f}]: {self.verdict}"


def margin_of_error(
    scores: np.ndarray, confidence: float = 0.95, n_splits: int | None = None
) -> np.ndarray:
    """Return half the interval of the mean along the last axis, for k-fold cross-validation.

    Folds share training rows, so their scores vary less than independent ones would. Nadeau and
    Bengio's correction adds the ratio of test rows to training rows to the usual 1/n.
    """
    n = scores.shape[-1]
    variance = scores.var(axis=-1, ddof=1) * (1 / n + 1 / ((n_splits or n) - 1))
    return stats.t.ppf((1 + confidence) / 2, n - 1) * np.sqrt(variance)


def compare_candidates(
    scores: Any,
    *,
    baseline: Any = None,
    metric: str = "score",
    confidence: float = 0.95,
    n_splits: int | None = None,
) -> dict[Any, Comparison]:
    """Compare candidates with a baseline, fold by fold.

    The intervals allow for overlapping training sets (Nadeau and Bengio's correction), and hold for
    all candidates at once (Bonferroni's), so trying more of them does not breed false findings.

    Parameters
    ----------
    scores : mapping, or a fitted search
        Each candidate's name and its scores on the same folds; or a ``GridSearchCV``, whose
        candidates are then named by their index.
    baseline : name or index, optional
        By default the first candidate.
    metric : str, default="score"
        Which of a search's metrics to compare.
    confidence : float, default=0.95
        The intervals' joint level.
    n_splits : int, optional
        The k of repeated k-fold cross-validation. By default, the number of scores.

    Returns
    -------
    dict
        A :class:`Comparison` for each candidate but the baseline.

    Examples
    --------
    >>> scores = {"plain": [0.80, 0.82, 0.78, 0.81], "noisy": [0.81, 0.81, 0.81, 0.82]}
    >>> print(compare_candidates(scores)["noisy"])
    +0.010 [-0.030, +0.050]: no detectable difference
    """
    if not isinstance(scores, Mapping):
        scores = dict(enumerate(fold_scores(scores.cv_results_, metric)))
    baseline = next(iter(scores), None) if baseline is None else baseline
    if baseline not in scores:
        raise ValueError(f"The baseline {baseline!r} is not among the candidates {list(scores)}.")
    if not 0 < confidence < 1 or (n_splits is not None and n_splits < 2):
        raise ValueError("confidence must be between 0 and 1, and n_splits at least 2.")
    reference = np.asarray(scores[baseline], dtype=float)
    level = 1 - (1 - confidence) / max(1, len(scores) - 1)
    comparisons = {}
    for name, values in scores.items():
        if np.shape(values) != (reference.size,) or reference.size < 2:
            raise ValueError(
                f"Each candidate needs a score on the same two or more folds: {name!r} has not."
            )
        if not np.isfinite(values).all():
            raise ValueError(f"A score of {name!r} is not a number: did a fit fail?")
        if name != baseline:
            differences = np.asarray(values) - reference
            mean, margin = (
                float(differences.mean()),
                float(margin_of_error(differences, level, n_splits)),
            )
            comparisons[name] = Comparison(mean, mean - margin, mean + margin)
    return comparisons
