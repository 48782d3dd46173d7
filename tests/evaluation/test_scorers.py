import pickle

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline

from sklearn_lingnoise import TypoNoise
from sklearn_lingnoise.evaluation import compare_candidates, most_robust, noisy_scorer


def results(**metrics):
    """cv_results_ from a row of fold scores for each candidate."""
    table = {f"mean_test_{name}": np.mean(rows, axis=1) for name, rows in metrics.items()}
    for name, rows in metrics.items():
        table |= {f"split{k}_test_{name}": fold for k, fold in enumerate(np.transpose(rows))}
    return table


def test_scorer_scores_one_fixed_draw(fitted, data):
    X, y, noise = data.X_test, data.y_test, TypoNoise(alpha=0.3)
    scorer, noisy = noisy_scorer(noise, "roc_auc"), noise.perturb(X, 0)
    noise.set_params(alpha=1)
    expected = roc_auc_score(y, fitted.decision_function(noisy))
    assert scorer(fitted, X, y) == pickle.loads(pickle.dumps(scorer))(fitted, X, y) == expected
    assert noisy_scorer(noise)(fitted, X, y) == fitted.score(X, y)


def test_scorer_takes_a_seed_and_weights(fitted, data):
    X, y, weights = data.X_test, data.y_test, np.arange(100)
    noise = TypoNoise(alpha=0.3, random_state=5)
    for given, used in ((None, 5), (7, 7)):
        expected = accuracy_score(y, fitted.predict(noise.perturb(X, used)), sample_weight=weights)
        assert (
            noisy_scorer(noise, random_state=given)(fitted, X, y, sample_weight=weights) == expected
        )


def test_multi_metric_search_gives_every_candidate_the_same_noisy_text(linear):
    pipeline = Pipeline([("noise", TypoNoise(random_state=0)), ("linear", linear)])
    noise = TypoNoise(alpha=0.3, random_state=np.random.default_rng(0))
    search = GridSearchCV(
        pipeline,
        {"noise__alpha": [0.5, 1, 1]},
        scoring={"clean": "accuracy", "noisy": noisy_scorer(noise)},
        refit=most_robust(),
        cv=KFold(3),
        error_score="raise",
    ).fit(["excellent", "terrible"] * 60, [1, 0] * 60)
    clean, noisy = (search.cv_results_[f"mean_test_{name}"] for name in ("clean", "noisy"))
    assert noisy[1] == noisy[2] < noisy[0]
    assert clean.tolist() == [1, 1, 1]
    assert search.best_params_ == {"noise__alpha": 0.5}
    gains = compare_candidates(search, baseline=1, metric="noisy")
    assert gains[0].difference == pytest.approx(noisy[0] - noisy[1])
    assert gains[2].difference == 0


def test_most_robust_stays_within_one_standard_error():
    # The best mean is 0.80, with a standard error of 0.02.
    clean = [[0.78, 0.82], [0.785, 0.785], [0.775, 0.775], [np.nan, 0.9]]
    typos, drops = ([[s, s] for s in row] for row in ([0.5, 0.6, 0.9, 1], [0.8, 0.6, 0.9, 1]))
    assert most_robust()(results(clean=clean, noisy=typos)) == 1
    assert most_robust("plain", ["a", "b"])(results(plain=clean, a=typos, b=drops)) == 0


def test_mistakes_are_named():
    with pytest.raises(ValueError, match=r"no metric 'noisy'. It has \['score'\]"):
        most_robust()(results(score=[[1, 1]]))
    with pytest.raises(TypeError, match="needs a noise"):
        noisy_scorer("accuracy")
