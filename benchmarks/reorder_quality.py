"""How many sentences ReorderNoise changes, and a random sample of its changes to judge.

python benchmarks/reorder_quality.py [--data mr] [--sample 100] [--seed 0]
"""

import argparse

import numpy as np

from sklearn_lingnoise import ReorderNoise
from sklearn_lingnoise.datasets import fetch_sentences
from sklearn_lingnoise.linguistics._reordering import RULES

DEVELOPMENT_ROWS = 4000  # the rules were written against these first rows of MR


def changed_rows(texts: list[str], noisy: list[str]) -> np.ndarray:
    """Return the numbers of the rows that differ."""
    return np.flatnonzero([old != new for old, new in zip(texts, noisy, strict=True)])


def main() -> None:
    """Print the coverage, in all and by rule, and the sample."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="mr", help="a name that fetch_sentences knows")
    parser.add_argument("--sample", type=int, default=100, help="how many changes to print")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    texts = list(fetch_sentences(arguments.data).data)
    noisy = ReorderNoise(random_state=arguments.seed).perturb(texts)
    changed = changed_rows(texts, noisy)
    print(f"changed: {len(changed)} of {len(texts)} rows ({len(changed) / len(texts):.1%})")
    if arguments.data == "mr":
        changed = changed[changed >= DEVELOPMENT_ROWS]
        print(f"  held-out rows only: {len(changed) / (len(texts) - DEVELOPMENT_ROWS):.1%}")
    for rule in RULES:
        alone = ReorderNoise(rules=rule, random_state=arguments.seed).perturb(texts)
        print(f"  {rule} alone: {len(changed_rows(texts, alone)) / len(texts):.1%}")

    sample = np.random.default_rng(arguments.seed).permutation(changed)[: arguments.sample]
    for number, row in enumerate(sample, 1):
        print(f"\n{number:3} - {texts[row]}\n    + {noisy[row]}")


if __name__ == "__main__":
    main()
