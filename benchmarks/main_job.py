"""The main job on all of MR: three values of α by ten folds, in scikit-learn's own Pipeline."""

import argparse
import resource
import time
from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline

from sklearn_lingnoise import CompressionNoise, KimCNNClassifier, StochasticUnion, WordNetNoise
from sklearn_lingnoise.datasets import fetch_sentences


def peak_gigabytes(*_: Any) -> float:
    """A scorer, so that it runs in the worker."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9  # Linux counts KiB


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--only", choices=["baseline", "search"])
    arguments = parser.parse_args()
    X, y = fetch_sentences("mr", return_X_y=True)
    cnn = KimCNNClassifier(device=arguments.device, random_state=0)
    settings = {"cv": 10, "n_jobs": arguments.jobs, "error_score": "raise"}

    if arguments.only != "baseline":
        noise = StochasticUnion(
            [("wn", WordNetNoise()), ("comp", CompressionNoise())], random_state=0
        )
        scoring = {"accuracy": "accuracy", "memory": peak_gigabytes}
        pipeline, grid = (
            Pipeline([("noise", noise), ("cnn", cnn)]),
            {"noise__wn__alpha": [0, 0.5, 1]},
        )
        start = time.perf_counter()
        results = (
            GridSearchCV(pipeline, grid, scoring=scoring, refit=False, **settings)
            .fit(X, y)
            .cv_results_
        )
        print(f"Search: {time.perf_counter() - start:.0f} s")
        print(
            f"Largest worker: {max(results[f'split{k}_test_memory'].max() for k in range(10)):.2f} GB"
        )
        for alpha, accuracy in zip(
            grid["noise__wn__alpha"], results["mean_test_accuracy"], strict=True
        ):
            print(f"α={alpha}: {accuracy:.2%}")
    if arguments.only != "search":
        scores = cross_val_score(cnn, X, y, **settings)
        print(
            f"No noise: {scores.mean():.2%}, standard error {scores.std(ddof=1) / np.sqrt(10):.2%}"
        )
