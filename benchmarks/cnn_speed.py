"""KimCNNClassifier against a plain torch Kim CNN on MR, through fit and predict."""

import argparse
import time
from collections.abc import Callable

import numpy as np
import torch
from plain_cnn import PlainCNN
from sklearn.pipeline import make_pipeline

from sklearn_lingnoise import KimCNNClassifier, WordNetNoise, make_comb
from sklearn_lingnoise.datasets import fetch_sentences


def median_seconds(jobs: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Take turns, so that all jobs meet the same state of the machine."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - start)
    return {name: float(np.median(values)) for name, values in seconds.items()}


def compare(threads: int, rounds: int) -> None:
    torch.set_num_threads(threads)
    X, y = fetch_sentences("mr", return_X_y=True)
    ours, plain = KimCNNClassifier(device="cpu", random_state=0), PlainCNN(epochs=1)
    noisy = {"WordNet": WordNetNoise(random_state=0), "COMB": make_comb(random_state=0)}
    for noise in noisy.values():
        noise.perturb(X)
    ours.fit(X[:300], y[:300]).predict(X[:300])
    plain.fit(X[:300], y[:300]).predict(X[:300])

    fits = {name: lambda n=noise: make_pipeline(n, ours).fit(X, y) for name, noise in noisy.items()}
    fits |= {"ours": lambda: ours.fit(X, y), "plain": lambda: plain.fit(X, y)}
    fit = median_seconds(fits, rounds)
    predict = median_seconds(
        {"ours": lambda: ours.predict(X), "plain": lambda: plain.predict(X)}, rounds
    )
    epoch = fit["ours"] / ours.n_iter_  # set-up included; the plain fit is one epoch
    print(
        f"| Epoch | {threads} | {fit['plain']:.2f} s | {epoch:.2f} s | {fit['plain'] / epoch:.1f}× |"
    )
    ratio = predict["plain"] / predict["ours"]
    print(
        f"| Prediction | {threads} | {predict['plain']:.2f} s | {predict['ours']:.2f} s | {ratio:.1f}× |"
    )
    for name in noisy:
        extra = fit[name] / fit["ours"] - 1
        print(
            f"| Epoch with {name} | {threads} | | {fit[name] / ours.n_iter_:.2f} s | {extra:+.1%} |"
        )
    one = median_seconds(
        {"ours": lambda: ours.predict(X[:1]), "plain": lambda: plain.predict(X[:1])}, 200
    )
    ratio = one["plain"] / one["ours"]
    times = " | ".join(f"{1e3 * one[name]:.2f} ms" for name in ("plain", "ours"))
    print(f"| One text | {threads} | {times} | {ratio:.1f}× |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print("| Job | Threads | Plain torch | Ours | Ratio |\n|---|---|---|---|---|")
    for n_threads in dict.fromkeys([1, torch.get_num_threads()]):
        compare(n_threads, arguments.rounds)
