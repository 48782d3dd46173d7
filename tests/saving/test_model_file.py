import json
import re
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import save_file
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline

from sklearn_lingnoise import (
    BaseNoise,
    ERGNoise,
    KimCNNClassifier,
    TypoNoise,
    WordDropout,
    load_model,
    make_comb,
    save_model,
)
from sklearn_lingnoise.datasets import load_reviews
from sklearn_lingnoise.saving import _model_file, _parameters

X, y = (part[:60] for part in load_reviews(return_X_y=True))
X = [*X[:-1], "naïve 👍 \ud83d a\x1fb\x85c\u00a0d \0"]
WORDS = ["the", "good", "zeppelin", "walrus", "tundra"]
VECTORS = dict(zip(WORDS, np.random.default_rng(0).normal(size=(5, 8)), strict=True))
NEW = [*X, "", "zzqx", "zeppelin", "walrus", "tundra"]


def small(embeddings=VECTORS, **settings):
    return KimCNNClassifier(
        embeddings=embeddings, n_filters=4, max_epochs=1, random_state=0, **settings
    )


def write_glove(path, factor=1):
    path.write_text("".join(f"{w} {' '.join(map(str, factor * v))}\n" for w, v in VECTORS.items()))
    return path


def assert_same(loaded, model, texts=NEW):
    np.testing.assert_array_equal(loaded.predict_proba(texts), model.predict_proba(texts))


@pytest.fixture
def path(tmp_path, empty_cache):
    return tmp_path / "a.model"


@pytest.fixture
def glove(tmp_path):
    return write_glove(tmp_path / "glove.txt")


def test_the_version_1_file_still_loads(path, monkeypatch):
    """Never write this file again: it stands for the models that users have saved."""
    monkeypatch.setenv("SKLEARN_LINGNOISE_OFFLINE", "1")
    stored = Path(__file__).with_name("version1.model")
    expected = json.loads(stored.with_suffix(".json").read_text(encoding="utf-8"))
    model = load_model(stored)
    assert model.classes_.tolist() == ["negative", "positive"]
    assert model["noise"].named_transformers["typonoise"].protect[1].pattern == r"#\w+"
    np.testing.assert_allclose(
        model.predict_proba(list(expected)), list(expected.values()), atol=1e-6
    )


@pytest.mark.parametrize(
    "embeddings", [VECTORS, None, "en_core_web_lg"], ids=["mapping", "none", "spacy"]
)
def test_round_trip(embeddings, tmp_path):
    model, path = small(embeddings).fit(X, y), tmp_path / "a.model"
    for _ in range(2):  # a loaded model can be saved again
        save_model(load_model(path) if path.exists() else model, path)
        assert_same(load_model(path), model)
    assert path.stat().st_size < 1_000_000
    assert clone(load_model(path)).fit(X, y).n_iter_ == 1


def test_a_pipelines_parameters_survive(path):
    noise = TypoNoise(protect=["iPod", re.compile(r"\d+", re.I)], random_state=np.int64(3))
    classifier = small(None, filter_widths=(1, 2), class_weight={0: 1, 1: 2.5})
    model = Pipeline([("noise", noise), ("skip", "passthrough"), ("cnn", classifier)]).fit(X, y)
    model.steps[:0] = [("comb", make_comb(alpha=0.25)), ("erg", ERGNoise("erg.dat"))]
    save_model(model, path)
    loaded = load_model(path)
    plain = {
        k: v
        for k, v in model.get_params().items()
        if "__" in k and not k.endswith("_list") and not isinstance(v, BaseNoise)
    }
    assert {key: loaded.get_params()[key] for key in plain} == plain
    assert loaded[-1].n_noise_draws_ == 1
    assert_same(loaded, model)


def test_a_search_and_parameters_changed_after_the_fit(path):
    search = GridSearchCV(
        make_pipeline(WordDropout(), small()), {"worddropout__alpha": [0.5]}, cv=2
    ).fit(X, y)
    search.best_estimator_[-1].set_params(n_filters=99, embeddings="elsewhere")
    save_model(search, path)
    assert_same(load_model(path), search)


@pytest.mark.parametrize(
    "labels",
    [
        np.array(["négatif", "1"])[y],
        2 * y.astype(np.int8) - 1,
        y.astype(bool),
        y.astype(float),
        pd.Series(y).map({0: "no", 1: "yes"}).astype("category"),
    ],
    ids=["str", "int8", "bool", "float", "categorical"],
)
def test_labels_keep_their_type(labels, path):
    model = small().fit(X, labels)
    save_model(model, path)
    np.testing.assert_array_equal(load_model(path).predict(X), model.predict(X), strict=True)


def test_moved_vectors_are_accepted_and_others_refused(path, glove):
    model = small(glove).fit(X, y)
    save_model(model, path)
    moved = glove.rename(glove.with_name("moved.txt"))
    with pytest.raises(OSError, match=r"glove\.txt.*--embeddings"):
        load_model(path)
    assert_same(load_model(path, embeddings=moved), model)
    write_glove(glove, factor=2)
    for other in (None, {"the": np.ones(8)}):
        with pytest.raises(ValueError, match="not those that this model was trained with"):
            load_model(path, embeddings=other)


def test_a_bundle_holds_only_the_commonest_words(path, glove):
    model = small(glove).fit(X, y)
    save_model(model, path, bundle_vectors=4)
    assert_same(load_model(path, embeddings=glove), model)
    glove.unlink()
    loaded = load_model(path)
    assert_same(loaded, model, NEW[:-1])
    np.testing.assert_array_equal(loaded.predict_proba(["tundra"]), model.predict_proba(["zzqx"]))


def test_a_bundle_serves_offline_with_an_empty_cache(tmp_path, monkeypatch):
    model, path = small("en_core_web_lg").fit(X, y), tmp_path / "a.model"
    save_model(make_pipeline(make_comb(), model), path, bundle_vectors=2000)
    monkeypatch.setenv("SKLEARN_LINGNOISE_CACHE", str(tmp_path / "nothing"))
    monkeypatch.setenv("SKLEARN_LINGNOISE_OFFLINE", "1")
    program = (
        "import sys, sklearn_lingnoise as s;"
        "print(s.load_model(sys.argv[1]).predict_proba(['the government war']).tolist());"
        "assert 'spacy' not in sys.modules"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, path])
    np.testing.assert_allclose(
        json.loads(printed), model.predict_proba(["the government war"]), atol=1e-6
    )
    assert not (tmp_path / "nothing").exists()


def test_no_cut_or_flipped_byte_goes_unnoticed(path):
    model = small().fit(["good", "bad"], [1, 0])
    save_model(model, path)
    whole = path.read_bytes()
    for place in range(0, len(whole), 3):
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for damaged in (whole[:place], flipped):
            path.write_bytes(damaged)
            with pytest.raises(
                ValueError, match=r"a\.model (is not a|is damaged|has format version)"
            ):
                load_model(path)


def test_other_files_are_refused(path):
    with pytest.raises(FileNotFoundError, match="no model file"):
        load_model(path)
    for write in (lambda: joblib.dump([1], path), lambda: save_file({"a": np.ones(2)}, path)):
        write()
        with pytest.raises(ValueError, match="not a sklearn_lingnoise model"):
            load_model(path)


def test_a_newer_format_or_noise_asks_for_a_newer_package(path, monkeypatch):
    class LaterNoise(BaseNoise):
        pass

    model = make_pipeline(LaterNoise(), small().fit(X, y))
    for version in (1, 2):
        with monkeypatch.context() as later:
            later.setattr(_model_file, "_FORMAT_VERSION", version)
            later.setitem(_parameters._CLASSES, "LaterNoise", LaterNoise)
            save_model(model, path)
        with pytest.raises(ValueError, match="needs a newer sklearn_lingnoise"):
            load_model(path)


def test_a_failed_save_keeps_the_old_file(path):
    path.write_text("old")
    fitted = small().fit(X, y)
    for model, error, message in (
        (small(), NotFittedError, "not fitted"),
        (DummyClassifier().fit(X, y), TypeError, "joblib.dump"),
        (make_pipeline(BaseNoise(), fitted), TypeError, "save the classifier alone"),
    ):
        with pytest.raises(error, match=message):
            save_model(model, path)
    assert path.read_text() == "old"


def test_joblib_works_too_and_copies_neither_vectors_nor_texts(tmp_path):
    model, path = make_pipeline(TypoNoise(), small("en_core_web_lg")).fit(X, y), tmp_path / "a.pkl"
    joblib.dump(model, path)
    assert_same(joblib.load(path), model)
    assert path.stat().st_size < 1_000_000
    assert X[0].encode() not in path.read_bytes()
