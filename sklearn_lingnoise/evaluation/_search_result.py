"""What a search over noises found, and what to conclude from it."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from .._presets import with_noise
from ..noise._base import BaseNoise
from ._comparison import Comparison, compare_candidates
from ._scorers import most_robust_index
from ._summary import METRIC_NAMES


class Candidate(NamedTuple):
    """One noise at one α. The baseline has no noise."""

    name: str
    alpha: float
    noise: BaseNoise | None

    def __str__(self) -> str:
        return "no noise" if self.noise is None else f"{self.name} at α={self.alpha:g}"

    def trained_on(self, probe: BaseNoise) -> bool:
        """Tell whether a noise of the probe's kind is, or is part of, this candidate's."""
        parts = [self.noise, *self.noise.get_params().values()] if self.noise is not None else []
        return any(type(part) is type(probe) for part in parts)


@dataclass(frozen=True)
class SearchResult:
    """The result of :func:`search_noise`.

    Arrays of scores have a row a candidate and a column a fold. Candidate 0 is the baseline.
    """

    candidates: list[Candidate]
    classifier: Any
    metric: str
    accuracy: np.ndarray  # on clean text, whatever the metric
    clean: np.ndarray
    noisy: dict[str, np.ndarray]  # by test noise
    test_noises: dict[str, BaseNoise]
    class_counts: dict[Any, int]
    n_distinct: int
    majority: dict[str, float]  # each metric, for always answering the commonest label

    @property
    def metric_name(self) -> str:
        """The metric, in words."""
        return METRIC_NAMES[self.metric]

    @cached_property
    def robustness(self) -> np.ndarray:
        """The mean score over the test noises."""
        return np.mean(list(self.noisy.values()) or [self.clean], axis=0)

    @cached_property
    def clean_gains(self) -> dict[int, Comparison]:
        """Each candidate's gain over the baseline on clean text."""
        return compare_candidates(dict(enumerate(self.clean)))

    @cached_property
    def noisy_gains(self) -> dict[int, Comparison]:
        """Each candidate's gain over the baseline in :attr:`robustness`."""
        return compare_candidates(dict(enumerate(self.robustness)))

    @cached_property
    def best_index(self) -> int:
        """The recommended candidate.

        Among the baseline and the candidates that are detectably better than it, clean or under
        noise, this is the most robust within one standard error of the best clean score.
        """
        return self._most_robust([0, *self._proven()])

    @property
    def runner_up_index(self) -> int:
        """The best candidate with noise by the same rule, among all if none has a detectable gain."""
        return self.best_index or self._most_robust(self._proven() or list(self.clean_gains))

    def _proven(self) -> list[int]:
        gains = (self.clean_gains, self.noisy_gains)
        return [k for k in self.clean_gains if any(gain[k].verdict == "better" for gain in gains)]

    def _most_robust(self, among: list[int]) -> int:
        return among[most_robust_index(self.clean[among], self.robustness[among])]

    def unseen_gain(self, index: int) -> float | None:
        """Return a candidate's mean gain under the kinds of noise that it did not train on, if any."""
        gains = [
            scores[index] - scores[0]
            for name, scores in self.noisy.items()
            if not self.candidates[index].trained_on(self.test_noises[name])
        ]
        return float(np.mean(gains)) if gains else None

    def best_pipeline(self) -> Pipeline:
        """Return the recommended Pipeline, not yet fitted."""
        return clone(with_noise(self.candidates[self.best_index].noise, self.classifier))

    @property
    def verdict(self) -> list[str]:
        """The recommendation in a line, then the reasons for it."""
        shown = self.runner_up_index
        clean, noisy = self.clean_gains[shown], self.noisy_gains[shown]
        if self.best_index:
            lines = [f"Train with {self.candidates[shown]}."]
        elif noisy.verdict == "better":
            lines = ["Train without noise, unless robustness matters more than the clean score."]
        elif clean.verdict == "better":
            lines = ["Train without noise, unless the clean score matters more than robustness."]
        else:
            lines = ["Train without noise: none of the noises tried brought a detectable gain."]
        if not self.best_index:
            lines.append(f"The nearest rival was {self.candidates[shown]}.")
        for where, scores, gain in (
            ("On clean text", self.clean, clean),
            ("Under noise", self.robustness, noisy),
        ):
            lines.append(
                f"{where}, its {self.metric_name} is {scores[shown].mean():.1%} against "
                f"{scores[0].mean():.1%} without noise: {gain.verdict} ({points(gain)})."
            )
        if self.clean[self.best_index].mean() <= self.majority[self.metric] + 0.01:
            lines.append(
                "The model does no better than always giving the commonest label: "
                "check the columns, or add data."
            )
        return lines

    def as_dict(self) -> dict[str, Any]:
        """Return everything as plain values, for JSON."""

        def gain(gains: dict[int, Comparison], number: int) -> dict[str, Any] | None:
            return asdict(gains[number]) | {"verdict": gains[number].verdict} if number else None

        candidates = [
            {
                "noise": candidate.name,
                "alpha": candidate.alpha,
                "accuracy": self.accuracy[number].mean(),
                "clean": self.clean[number].mean(),
                "robustness": self.robustness[number].mean(),
                "noisy": {name: scores[number].mean() for name, scores in self.noisy.items()},
                "clean_gain": gain(self.clean_gains, number),
                "noisy_gain": gain(self.noisy_gains, number),
                "unseen_gain": self.unseen_gain(number),
                "clean_by_fold": self.clean[number].tolist(),
            }
            for number, candidate in enumerate(self.candidates)
        ]
        return {
            "verdict": " ".join(self.verdict),
            "best": candidates[self.best_index],
            "metric": self.metric,
            "majority": self.majority,
            "class_counts": {str(label): count for label, count in self.class_counts.items()},
            "n_distinct": self.n_distinct,
            "candidates": candidates,
        }


def points(gain: Comparison) -> str:
    """Write a gain and its interval in percentage points."""
    return (
        f"{100 * gain.difference:+.1f} points, from {100 * gain.low:+.1f} to {100 * gain.high:+.1f}"
    )
