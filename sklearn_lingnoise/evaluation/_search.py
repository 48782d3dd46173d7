"""Cross-validating noises and their α against training without noise."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from sklearn.base import clone
from sklearn.utils.parallel import Parallel, delayed
from tqdm.auto import tqdm

from .. import __version__
from .._labels import encode_labels
from .._noisy_texts import check_clean_texts
from .._presets import (
    PRESETS,
    SEARCHED_BY_DEFAULT,
    Noises,
    default_classifier,
    listed_noises,
    make_noise,
    with_noise,
)
from .._seeds import RandomState, resolve_seed
from ..noise._base import BaseNoise
from ..resources._folders import file_stamp
from ..resources._text_cache import Record, cached_records
from ._folds import DistinctTextKFold, text_groups
from ._search_result import Candidate, SearchResult
from ._summary import choose_metric, choose_probes, label_scores, noisy_versions

_SECONDS_BETWEEN_LOG_LINES = 60


def search_noise(
    X: Any,
    y: Any,
    noises: Noises = SEARCHED_BY_DEFAULT,
    *,
    alphas: Sequence[float] | None = None,
    test_noises: Noises | None = None,
    classifier: Any = None,
    cv: int = 10,
    metric: str = "auto",
    n_jobs: int | None = None,
    random_state: RandomState = 0,
    resume: bool = False,
    verbose: bool = False,
) -> SearchResult:
    """Find out whether noise helps, which, and how much of it.

    Each noise at each α, and a baseline without noise, is trained on the same folds and scored on
    the same clean and noisy test texts. Repeats of a text stay in one fold.

    Parameters
    ----------
    X, y : array-like
        Texts and labels.
    noises : a noise or its short name, or a list or dict of them
        The noises to train on. The short names are "wordnet", "counter-fitted", "compression",
        "reorder", "typo", "dropout", "comb" and "erg".
    alphas : sequence of float, optional
        By default two values that suit each named noise, or the noise's own.
    test_noises : a noise or its short name, or a list or dict of them, optional
        The noises to test under. By default the first six above.
    classifier : estimator, optional
        By default a :class:`~sklearn_lingnoise.KimCNNClassifier`, with balanced class weights if
        the labels are imbalanced.
    cv : int, default=10
        The number of folds.
    metric : {"auto", "accuracy", "balanced_accuracy", "f1_macro"}, default="auto"
        "auto" is balanced accuracy if one class is over 1.5 times the size of another.
    n_jobs : int, optional
        Processes.
    random_state : int, NumPy generator or None, default=0
        Seeds the folds, the noises, and a classifier that has no seed of its own.
    resume : bool, default=False
        Keep each fold's scores in the cache, and reuse those of an identical search. Changes to
        the code of your own classes go unnoticed.
    verbose : bool, default=False
        Show progress and the time left.

    Returns
    -------
    SearchResult
    """
    texts = check_clean_texts(X)
    classes, labels = encode_labels(y, len(texts))
    y, metric = classes[labels], choose_metric(metric, labels)
    seed = resolve_seed(random_state) % 2**32
    folds = list(DistinctTextKFold(cv, random_state=seed).split(texts, y))
    classifier = default_classifier(y) if classifier is None else clone(classifier)
    unseeded = [
        k for k, v in classifier.get_params().items() if k.endswith("random_state") and v is None
    ]
    classifier.set_params(**dict.fromkeys(unseeded, seed))
    candidates = _candidates(noises, alphas, seed)
    probes = choose_probes(test_noises)
    versions = noisy_versions(texts, probes, seed, n_jobs)
    data_key = joblib.hash(
        (__version__, _digest([texts, *versions.values()]), y.tolist(), cv, seed, metric)
    )

    def job(candidate: Candidate, number: int) -> Any:
        train, test = folds[number]
        pipeline = with_noise(candidate.noise, classifier)
        key = f"{data_key} {_pipeline_key(pipeline)} {number}" if resume else None
        tests = [[version[row] for row in test] for version in (texts, *versions.values())]
        return delayed(_score_fold)(
            pipeline, [texts[row] for row in train], y[train], tests, y[test], metric, key
        )

    jobs = (job(candidate, number) for candidate in candidates for number in range(cv))
    finished = Parallel(n_jobs, return_as="generator")(jobs)
    bar = tqdm(
        finished,
        "Cross-validating",
        len(candidates) * cv,
        unit="fit",
        disable=not verbose,
        smoothing=0.05,
        miniters=1,
        mininterval=0.1 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_LINES,
    )
    scores = np.array(list(bar)).reshape(len(candidates), cv, -1).transpose(2, 0, 1)
    commonest = np.full_like(labels, np.bincount(labels).argmax())
    return SearchResult(
        candidates=candidates,
        classifier=classifier,
        metric=metric,
        accuracy=scores[0],
        clean=scores[1],
        noisy=dict(zip(probes, scores[2:], strict=True)),
        test_noises=probes,
        class_counts=dict(zip(classes.tolist(), np.bincount(labels).tolist(), strict=True)),
        n_distinct=int(text_groups(texts).max()) + 1,
        majority=label_scores(labels, commonest),
    )


def _candidates(noises: Noises, alphas: Sequence[float] | None, seed: int) -> list[Candidate]:
    candidates = [Candidate("none", 1.0, None)]
    for name, given in listed_noises(noises).items():
        noise = make_noise(given) if isinstance(given, str) else given
        own_alphas = PRESETS[given].search_alphas if isinstance(given, str) else (noise.alpha,)
        # 1 is the baseline.
        for alpha in sorted(set(own_alphas if alphas is None else alphas) - {1}):
            chosen: BaseNoise = clone(noise).set_params(alpha=float(alpha), random_state=seed)
            chosen._validate_params()
            candidates.append(Candidate(name, float(alpha), chosen))
    if len(candidates) == 1:
        raise ValueError("There is nothing to compare: give a noise, and an alpha below 1.")
    return candidates


def _digest(versions: list[list[str]]) -> str:
    # Through JSON, because a pickle's bytes depend on which equal strings are the same object.
    return joblib.hash(json.dumps(versions))


def _pipeline_key(pipeline: Any) -> str:
    """Name a Pipeline's parameters, and the state of any file among them."""
    paths = [v for v in pipeline.get_params().values() if isinstance(v, str | os.PathLike)]
    files = filter(os.path.isfile, paths)  # unlike Path.is_file, it takes a string of any length
    return joblib.hash((pipeline, [file_stamp(Path(path)) for path in files]))


def _score_fold(
    pipeline: Any,
    X: list[str],
    y: np.ndarray,
    tests: list[list[str]],
    y_test: np.ndarray,
    metric: str,
    key: str | None,
) -> np.ndarray:
    """Return the accuracy on the first test set, then the metric on each."""

    def compute(_: list[str]) -> list[Record]:
        predictions = clone(pipeline).fit(X, y).predict([text for test in tests for text in test])
        scores = [label_scores(y_test, part) for part in np.split(predictions, len(tests))]
        return [
            (np.array([scores[0]["accuracy"], *(score[metric] for score in scores)]).tobytes(),)
        ]

    records = (
        compute([]) if key is None else cached_records("search fold", [key], compute, task=None)
    )
    return np.frombuffer(records[0][0])
