import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from scipy import stats
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from sklearn_lingnoise import TypoNoise
from sklearn_lingnoise.evaluation import (
    AlphaSearchDisplay,
    PerturbationCurveDisplay,
    RobustnessCurveDisplay,
    perturbation_curve,
    robustness_curve,
    search_noise,
)


@pytest.fixture
def ax():
    return Figure().subplots()


def test_robustness_display(fitted, data, ax):
    arguments = (fitted, data.X_test, data.y_test, {"typos": TypoNoise()})
    settings = {"alphas": [1, 0], "scoring": "balanced_accuracy"}
    display = RobustnessCurveDisplay.from_estimator(*arguments, **settings, ax=ax)
    (line,) = display.lines_
    means = robustness_curve(*arguments, **settings)["typos"].mean(axis=1)
    np.testing.assert_array_equal(line.get_xydata(), [[0, means[1]], [1, means[0]]])
    assert (line.get_label(), ax.get_ylabel()) == ("typos", "Balanced accuracy")
    assert "share left alone" in ax.get_xlabel()


def test_bands_are_corrected_intervals_on_a_new_figure():
    pyplot.switch_backend("agg")
    display = AlphaSearchDisplay([0.5], {"a": [[0.7, 0.8, 0.9]]}).plot(color="red")
    pyplot.close(display.figure_)
    margin = stats.t.ppf(0.975, 2) * 0.1 * np.sqrt(1 / 3 + 1 / 2)
    band = display.ax_.collections[0].get_paths()[0].vertices[:, 1]
    assert (band.min(), band.max()) == pytest.approx((0.8 - margin, 0.8 + margin))
    assert display.lines_[0].get_color() == "red"


def test_display_of_a_grid_search(linear, data, ax):
    pipeline = Pipeline([("noise", TypoNoise(random_state=0)), ("linear", linear)])
    search = GridSearchCV(pipeline, {"noise__alpha": [0, 1]}, cv=2).fit(data.X, data.y)
    (line,) = AlphaSearchDisplay.from_search(search, ax=ax).lines_
    np.testing.assert_allclose(line.get_ydata(), search.cv_results_["mean_test_score"])
    search.set_params(param_grid={"noise__random_state": [0, 1]}).fit(data.X, data.y)
    with pytest.raises(ValueError, match="Exactly one parameter"):
        AlphaSearchDisplay.from_search(search)


def test_display_of_a_noise_search_ends_at_the_baseline(linear, data, ax):
    result = search_noise(data.X, data.y, "typo", test_noises="typo", classifier=linear, cv=2)
    clean, noisy = AlphaSearchDisplay.from_result(result, "typo", ax=ax).lines_
    assert clean.get_xdata().tolist() == [0.7, 0.9, 1]
    assert (clean.get_ydata()[-1], noisy.get_ydata()[-1]) == (
        result.clean[0].mean(),
        result.robustness[0].mean(),
    )
    with pytest.raises(ValueError, match="did not try"):
        AlphaSearchDisplay.from_result(result, "wordnet")


def test_perturbation_display(cnn, data, ax):
    arguments = (cnn, data.X_test, data.y_test)
    (line,) = PerturbationCurveDisplay.from_estimator(*arguments, ax=ax).lines_
    np.testing.assert_array_equal(line.get_ydata(), perturbation_curve(*arguments))
    assert ax.get_xticklabels()[1].get_text().endswith("%")
