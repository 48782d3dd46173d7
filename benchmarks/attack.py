"""The synonym attack against TextAttack's PWWS recipe, on one Kim CNN and held-out MR sentences.

    python benchmarks/attack.py [--quick]

It needs the environment of benchmarks/peers/requirements.txt, and NLTK's wordnet, omw-1.4 and
stopwords where NLTK looks for them (NLTK_DATA).

Each attack runs in a fresh process with one thread, after a warm-up on other texts. TextAttack
reaches the model through a pipe; its time is its own plus the model's, without the pipe's.
Queries are the texts that the model was asked about.
"""

import time
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from peers.harness import Channel, in_fresh_process, make_parser, timed, worker
from tabulate import tabulate

from sklearn_lingnoise import KimCNNClassifier, WordNetNoise
from sklearn_lingnoise.datasets import fetch_sentences
from sklearn_lingnoise.evaluation import synonym_attack

Labelled = tuple[list[str], list[int]]

CANDIDATES = {
    "default": None,
    "WordNetNoise.as_published()": WordNetNoise.as_published(),
    "WordNetNoise()": WordNetNoise(),
}


class Outcome(NamedTuple):
    """How an attack went."""

    seconds: float
    success_rate: float
    queries: int
    substitutions: list[int]  # in each broken text


def run_ours(
    model: Any, noise: WordNetNoise | None, warm_up: Labelled, test: Labelled
) -> list[Outcome]:
    """Attack with an empty analysis cache, and again with a warm one."""
    synonym_attack(model, *warm_up, noise=noise)
    runs = [timed(lambda: synonym_attack(model, *test, noise=noise)) for _ in ("empty", "warm")]
    return [
        Outcome(seconds, r.success_rate, r.n_queries, [e.n_substitutions for e in r.examples])
        for r, seconds in runs
    ]


def run_pwws(model: Any, python: Path, warm_up: Labelled, test: Labelled) -> Outcome:
    """Attack with TextAttack."""
    with worker(python, "pwws.py") as channel:
        answer_queries(model, channel, warm_up)
        return answer_queries(model, channel, test)


def answer_queries(model: Any, channel: Channel, data: Labelled) -> Outcome:
    """Have the worker attack some texts, and be its model until it is done."""
    message, seconds, queries = channel.ask(data), 0.0, 0
    while "query" in message:
        start = time.perf_counter()
        probabilities = model.predict_proba(message["query"])
        seconds += time.perf_counter() - start
        queries += len(probabilities)
        message = channel.ask(probabilities.tolist())
    broken = message["substitutions"]
    success_rate = len(broken) / max(1, message["attacked"])
    return Outcome(seconds + message["own_seconds"], success_rate, queries, broken)


def main() -> None:
    """Train the model, attack it and print the table."""
    arguments = make_parser(__doc__).parse_args()
    n_test, end = (30, 1000) if arguments.quick else (500, None)
    X, y = fetch_sentences("mr", return_X_y=True)
    model = KimCNNClassifier(device="cpu", random_state=0).fit(X[n_test:end], y[n_test:end])
    test = X[:n_test], y[:n_test].tolist()
    others = [text for text in fetch_sentences("cr").data if text][:20]
    warm_up = others, model.predict(others).tolist()
    print(f"{n_test} held-out MR sentences, clean accuracy {model.score(*test):.1%}\n", flush=True)

    pwws = in_fresh_process(run_pwws, model, arguments.peers, warm_up, test)
    outcomes = {"TextAttack PWWS": pwws}
    for name, noise in CANDIDATES.items():
        empty, warm = in_fresh_process(run_ours, model, noise, warm_up, test)
        outcomes[f"synonym_attack, {name}, empty cache"] = empty
        outcomes[f"synonym_attack, {name}, warm cache"] = warm
    rows = [
        {
            "Attack": name,
            "Seconds": f"{one.seconds:.2f}",
            "Speed against PWWS": f"{pwws.seconds / one.seconds:.1f}×",
            "Success": f"{one.success_rate:.1%}",
            "Points against PWWS": f"{100 * (one.success_rate - pwws.success_rate):+.1f}",
            "Queries": f"{one.queries:,}",
            "Mean substitutions": f"{fmean(one.substitutions):.2f}" if one.substitutions else "",
        }
        for name, one in outcomes.items()
    ]
    print(tabulate(rows, "keys", "github", disable_numparse=True))
    print("\nTarget, for the default: at least 10× the speed, and at most 5 points less success.")


if __name__ == "__main__":
    main()
