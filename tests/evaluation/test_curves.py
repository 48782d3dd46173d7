import numpy as np
import pytest
import torch
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from sklearn_lingnoise import TypoNoise, WordDropout
from sklearn_lingnoise.evaluation import (
    DistinctTextKFold,
    cross_domain_scores,
    evaluate_model,
    nearest_words,
    perturbation_curve,
    robustness_curve,
)
from sklearn_lingnoise.neural._batches import TextBatch
from sklearn_lingnoise.neural._tokens import tokenise


def test_robustness_curve_scores_each_draw(fitted, data):
    X, y, noise = data.X_test, data.y_test, TypoNoise()
    curves = robustness_curve(fitted, X, y, [noise, "dropout"], alphas=[0.2, 1], random_state=4)
    assert list(curves) == ["typonoise", "dropout"]
    noisy = TypoNoise(alpha=0.2, random_state=4).fit_transform(X)
    assert curves["typonoise"][0].tolist() == [fitted.score(noisy.draw(k), y) for k in range(3)]
    assert curves["dropout"][1].tolist() == [fitted.score(X, y)] * 3
    assert noise.get_params() == TypoNoise().get_params()
    with pytest.raises(TypeError, match="a noise or its short name"):
        robustness_curve(fitted, X, y, [fitted])


def test_evaluate_model(fitted, data):
    X, y = data.X_test, data.y_test
    scores = evaluate_model(
        fitted, X, y, {"heavy": WordDropout(alpha=0.1), "none": TypoNoise(alpha=1)}
    )
    predicted = fitted.predict(X)
    assert (
        scores["clean"]
        == scores["none"]
        == pytest.approx(
            {
                "accuracy": fitted.score(X, y),
                "balanced_accuracy": balanced_accuracy_score(y, predicted),
                "f1_macro": f1_score(y, predicted, average="macro"),
            }
        )
    )
    assert scores["majority"]["accuracy"] == np.bincount(y).max() / 100
    assert scores["heavy"]["accuracy"] < scores["clean"]["accuracy"]
    with pytest.raises(ValueError, match="Row 1 has the label 'pos'"):
        evaluate_model(fitted, X[:2], [1, "pos"], [])


def test_cross_domain_scores_leave_out_shared_texts(linear, data):
    X, y = data.X, data.y
    domains = {"a": (X[:300], y[:300]), "b": (X[200:500], y[200:500])}
    scores = cross_domain_scores(linear, domains, cv=3)
    assert scores["a", "b"] == clone(linear).fit(*domains["a"]).score(X[300:500], y[300:500])
    assert (
        scores["b", "b"] == cross_val_score(linear, *domains["b"], cv=DistinctTextKFold(3)).mean()
    )
    assert set(cross_domain_scores(linear, domains, cv=None)) == {("a", "b"), ("b", "a")}
    with pytest.raises(ValueError, match=r"'b' has labels that 'a' lacks: \[2\]"):
        cross_domain_scores(linear, domains | {"b": (X, y + 1)}, cv=None)
    with pytest.raises(ValueError, match="Every text of 'b'"):
        cross_domain_scores(linear, domains | {"b": domains["a"]}, cv=None)


def test_perturbation_follows_the_gradient_of_the_loss(cnn, data):
    X, y, sizes = data.X_test, data.y_test, [0, 0.01, 0.03, 0.1]
    module, right = cnn.net_.module_, []
    for text, label in zip(X, y, strict=True):
        words, ids, bounds = tokenise([text])
        vectors = module.embedding.embed(words)[ids].requires_grad_()
        batch = TextBatch(np.arange(len(ids)), bounds)
        loss = torch.nn.functional.cross_entropy(
            module.head(vectors, batch).double(), torch.tensor([label])
        )
        (gradient,) = torch.autograd.grad(loss, vectors)
        push = gradient / gradient.norm() * vectors.norm()
        right.append(
            [module.head(vectors + size * push, batch).argmax() == label for size in sizes]
        )
    curve = perturbation_curve(cnn, X * 2, np.tile(y, 2), sizes=sizes)
    np.testing.assert_allclose(curve, np.mean(right, axis=0))
    assert curve[0] == cnn.score(X, y) > curve[-1] + 0.1


def test_perturbation_applies_a_pipelines_earlier_steps(cnn, data):
    unreverse = FunctionTransformer(lambda texts: [text[::-1] for text in texts])
    X, y = [*data.X_test, ""], [*data.y_test, 0]
    pipeline = make_pipeline(unreverse, TypoNoise(), cnn)
    np.testing.assert_array_equal(
        perturbation_curve(pipeline, unreverse.transform(X), y), perturbation_curve(cnn, X, y)
    )


def test_nearest_words(cnn, fitted):
    neighbours = nearest_words(make_pipeline(cnn), "Good", 5)
    words, cosines = zip(*neighbours, strict=True)
    assert len(words) == 5
    assert "great" in words
    assert "good" not in words
    assert list(cosines) == sorted(cosines, reverse=True)
    good, nearest = cnn.net_.module_.embedding.embed(["good", words[0]])
    assert cosines[0] == pytest.approx(
        float(good @ nearest / good.norm() / nearest.norm()), abs=1e-5
    )
    assert len(nearest_words(cnn, "zeppelin", 3)) == 3
    with pytest.raises(ValueError, match="no vector for 'zzqxzz'"):
        nearest_words(cnn, "zzqxzz")
    with pytest.raises(TypeError, match="needs a KimCNNClassifier"):
        nearest_words(fitted, "good")
