import numpy as np
import pytest
from scipy import stats

from sklearn_lingnoise.evaluation import compare_candidates


@pytest.mark.parametrize(
    ("n_scores", "n_splits", "n_rivals"), [(10, None, 1), (5, None, 3), (15, 5, 2)]
)
def test_interval_is_nadeau_and_bengios(n_scores, n_splits, n_rivals):
    scores = np.random.default_rng(0).normal(0.8, 0.02, (n_rivals + 1, n_scores))
    gain = compare_candidates(dict(enumerate(scores)), n_splits=n_splits, confidence=0.9)[1]
    differences, test_share = scores[1] - scores[0], 1 / (n_splits or n_scores)
    error = np.sqrt((1 / n_scores + test_share / (1 - test_share)) * differences.var(ddof=1))
    expected = stats.t.interval(1 - 0.1 / n_rivals, n_scores - 1, differences.mean(), error)
    assert (gain.low, gain.high) == pytest.approx(expected)


def test_false_findings_are_rare_although_folds_overlap():
    """Nearest-mean classifiers on equally useful features, so no candidate is better."""
    rng, signs, folds = np.random.default_rng(0), np.tile([-1, 1], 100), np.arange(200) // 20
    false = naive = 0
    for _ in range(300):
        features = rng.normal(size=(5, 200, 20)) + 0.1 * signs[:, None]
        scores = np.empty((5, 10))
        for k in range(10):
            direction = (features * signs[:, None])[:, folds != k].mean(axis=1)
            margins = np.einsum("crf,cf->cr", features[:, folds == k], direction)
            scores[:, k] = (np.sign(margins) == signs[folds == k]).mean(axis=1)
        gains = compare_candidates(dict(enumerate(scores))).values()
        false += any(gain.verdict != "no detectable difference" for gain in gains)
        naive += (stats.ttest_1samp(scores[1:] - scores[0], 0, axis=1).pvalue < 0.05).any()
    assert false / 300 <= 0.05
    assert naive / 300 > 0.15


def test_pairing_detects_a_small_steady_gain():
    base, steady = np.linspace(0.6, 0.9, 10), np.linspace(0.009, 0.011, 10)
    gains = compare_candidates(
        {"up": base + steady, "base": base, "down": base - steady, "same": base}, baseline="base"
    )
    assert {name: gain.verdict for name, gain in gains.items()} == {
        "up": "better",
        "down": "worse",
        "same": "no detectable difference",
    }


@pytest.mark.parametrize(
    ("scores", "settings", "message"),
    [
        ({"a": [1, 1], "b": [1, 1, 1]}, {}, "same two or more folds"),
        ({"a": [1], "b": [1]}, {}, "same two or more folds"),
        ({"a": [1, 1], "b": [1, np.nan]}, {}, "did a fit fail"),
        ({"a": [1, 1]}, {"baseline": "c"}, "not among"),
        ({"a": [1, 1]}, {"confidence": 95}, "between 0 and 1"),
    ],
)
def test_bad_scores_are_refused(scores, settings, message):
    with pytest.raises(ValueError, match=message):
        compare_candidates(scores, **settings)
