import re
from collections import Counter

import numpy as np
import pytest

from sklearn_lingnoise import CounterFittedNoise, TypoNoise, WordNetNoise
from sklearn_lingnoise.evaluation import synonym_attack


class Counting:
    """A classifier that counts the queries about each text, by the number that ends it."""

    def __init__(self, model):
        self.model, self.classes_, self.queries, self.calls = model, model.classes_, Counter(), 0

    def predict_proba(self, texts):
        self.calls += 1
        self.queries.update(text.split()[-1] for text in texts)
        return self.model.predict_proba(texts)


class Keywords:
    """Says "yes" while any of its words is there."""

    classes_ = np.array(["no", "yes"])

    def __init__(self, *words):
        self.words = words

    def predict_proba(self, texts):
        found = np.array([sum(word in text.split() for word in self.words) for text in texts])
        return np.column_stack([0.9 / (1 + found), 1 - 0.9 / (1 + found)])


@pytest.mark.parametrize(("model", "noise"), [("fitted", None), ("cnn", CounterFittedNoise())])
def test_examples_really_fool_the_model(model, noise, data, request):
    model, X, y = request.getfixturevalue(model), data.X_test, data.y_test
    result = synonym_attack(model, X, y, noise=noise)
    assert len(result.examples) >= 5
    attacked = list(X)
    for example in result.examples:
        assert (example.text, example.label) == (X[example.row], y[example.row])
        assert model.predict([example.text, example.adversarial]).tolist() == [
            example.label,
            example.prediction,
        ]
        attacked[example.row] = example.adversarial
    assert (result.clean_accuracy, result.accuracy) == (model.score(X, y), model.score(attacked, y))
    assert result.success_rate == pytest.approx(1 - result.accuracy / result.clean_accuracy)


@pytest.mark.parametrize("budget", [1, 2, 7, 1000])
def test_queries_keep_to_the_budget_and_come_in_batches(budget, fitted, data):
    model, X = Counting(fitted), [f"{text} {row}" for row, text in enumerate(data.X_test)]
    result = synonym_attack(model, X, data.y_test, max_queries=budget)
    assert min(budget, 8) <= max(model.queries.values()) <= budget
    assert result.n_queries == model.queries.total()
    assert model.calls < 20


def test_substitutions_are_combined_when_one_is_not_enough():
    result = synonym_attack(Keywords("film", "funny"), ["the film is very funny ."], ["yes"])
    (example,) = result.examples
    assert (example.prediction, example.n_substitutions) == ("no", 2)
    assert re.fullmatch(r"the [\w -]+ is very [\w -]+ \.", example.adversarial)


def test_protected_words_are_never_changed():
    model, X = Keywords("film", "funny"), ["the film is very funny ."]
    assert synonym_attack(model, X, ["yes"], noise=WordNetNoise(protect="FILM")).accuracy == 1


def test_articles_agree_unless_protected():
    model, X, noise = Keywords("an"), ["it is an awful film ."], WordNetNoise.as_published()
    (example,) = synonym_attack(model, X, ["yes"], noise=noise).examples
    assert example.adversarial.startswith("it is a ")
    assert not synonym_attack(model, X, ["yes"], noise=noise.set_params(protect="is an")).examples


def test_texts_that_are_empty_or_already_wrong():
    result = synonym_attack(Keywords("film"), ["", "zzqx", "a film"], ["no", "no", "no"])
    assert (result.clean_accuracy, result.accuracy, result.examples) == (2 / 3, 2 / 3, [])
    assert synonym_attack(Keywords("film"), ["a film"], ["no"]).success_rate == 0


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="substitutes words"):
        synonym_attack(Keywords(), ["a"], ["no"], noise=TypoNoise())
    with pytest.raises(ValueError, match="max_queries"):
        synonym_attack(Keywords(), ["a"], ["no"], max_queries=0)
    with pytest.raises(ValueError, match="Row 0 has the label 1"):
        synonym_attack(Keywords(), ["a"], [1])


def test_default_substitutes_are_inflected_and_spare_negation_and_names():
    texts = ["Two Movies", "two movies", "hardly", "a well-told story's end"]
    model = Keywords("Movies", "movies", "hardly", "story's")
    broken = {e.row: e.adversarial for e in synonym_attack(model, texts, ["yes"] * 4).examples}
    assert broken.keys() == {1, 3}
    assert broken[1].startswith("two ") and broken[1].endswith("s")
    assert broken[3].startswith("a well-told ") and broken[3].endswith("'s end")
