import numpy as np
import pandas as pd
import pytest

from sklearn_lingnoise.evaluation import DistinctTextKFold

X = [form % k for form in ("Text %d.", "text  %d", "TEXT %d!!") for k in range(40)]
y = np.tile(np.arange(40) < 10, 3)


def held_out(splitter, texts=X):
    return [test.tolist() for _, test in splitter.split(texts, y)]


def test_repeats_stay_together_and_folds_are_stratified():
    for train, test in DistinctTextKFold(5).split(X, y):
        assert not set(train % 40) & set(test % 40)
        assert (len(test), y[test].sum()) == (24, 6)
    assert sorted(np.concatenate(held_out(DistinctTextKFold(5)))) == list(range(120))


def test_the_seed_alone_sets_the_folds():
    folds = held_out(DistinctTextKFold(5))
    assert folds == held_out(DistinctTextKFold(5), pd.Series(X, index=range(120, 0, -1)))
    assert folds != held_out(DistinctTextKFold(5, random_state=1))


def test_a_repeat_with_two_labels_and_texts_without_letters():
    texts, labels = ["👍", "👎", "same", ":)", ":(", "same"], [1, 0, 1, 1, 0, 0]
    folds = [set(test) for _, test in DistinctTextKFold(2).split(texts, labels)]
    assert any({2, 5} <= fold for fold in folds)
    assert not any({1, 4} <= fold for fold in folds)


def test_a_small_class_is_named():
    with pytest.raises(ValueError, match="class True has 10 distinct"):
        held_out(DistinctTextKFold(11))
