from types import SimpleNamespace

import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from sklearn_lingnoise import KimCNNClassifier
from sklearn_lingnoise.datasets import load_reviews


@pytest.fixture(scope="session")
def data():
    X, y = load_reviews(return_X_y=True)
    return SimpleNamespace(X=X[:700], y=y[:700], X_test=X[700:], y_test=y[700:])


@pytest.fixture(scope="session")
def linear():
    """Not fitted."""
    return make_pipeline(TfidfVectorizer(), LogisticRegression(C=10))


@pytest.fixture(scope="session")
def fitted(linear, data):
    return clone(linear).fit(data.X, data.y)


@pytest.fixture(scope="session")
def cnn(data):
    model = KimCNNClassifier(n_filters=16, max_epochs=3, device="cpu", random_state=0)
    return model.fit(data.X, data.y)
