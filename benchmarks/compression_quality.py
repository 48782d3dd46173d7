"""How close CompressionNoise comes to people's compressions, and a sample of its output on MR.

The corpora are read from compression/ in the data folder (SKLEARN_LINGNOISE_DATA).
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np

from sklearn_lingnoise import CompressionNoise
from sklearn_lingnoise.datasets import fetch_sentences
from sklearn_lingnoise.linguistics import compile_compression
from sklearn_lingnoise.linguistics._compression import kept_words
from sklearn_lingnoise.resources import data_folder

Pairs = list[tuple[str, str]]

PARTS = 4
DRAWS = 10


def split_pairs(development: bool) -> tuple[Pairs, Pairs]:
    """Hold out a quarter of each corpus's documents; in development, another quarter instead."""
    parts: list[Pairs] = [[] for _ in range(PARTS)]
    for corpus in ("bnc", "broadcast"):
        documents: dict[str, Pairs] = {}
        for line in (data_folder() / "compression" / f"{corpus}.jsonl").read_bytes().splitlines():
            row = json.loads(line)
            pairs = documents.setdefault(row["id"].rpartition(".")[0], [])
            pairs += [(row["text"], summary) for summary in row["summaries"]]
        for place, name in enumerate(np.random.default_rng(0).permutation(sorted(documents))):
            parts[place % PARTS] += documents[name]
    held_out, *rest = parts[1:] if development else parts
    return [pair for part in rest for pair in part], held_out


def kept(sentences: list[str], compressions: list[str]) -> np.ndarray:
    return np.array(
        [k for pair in zip(sentences, compressions, strict=True) for k in kept_words(*pair)]
    )


def f1(ours: np.ndarray, theirs: np.ndarray) -> float:
    """Return the F1, in percent, of two sets of words, as a mean over the draws in ``ours``."""
    return 100 * np.mean(2 * (ours & theirs).sum(1) / (ours.sum(1) + theirs.sum()))


def compare_with_people(development: bool) -> None:
    fitting, held_out = split_pairs(development)
    sentences, compressions = map(list, zip(*held_out, strict=True))
    people = kept(sentences, compressions)
    print(
        f"{len(fitting)} pairs counted, {len(held_out)} held out; people kept {people.mean():.1%}"
    )
    print("| Setting | Words kept | F1 | Random | F1 of deleted words | Random |")
    with tempfile.TemporaryDirectory() as folder:
        counts = compile_compression(Path(folder, "counts.json.xz"), fitting)
        for name, noise in {
            "default": CompressionNoise(counts=counts),
            "keep_names=False": CompressionNoise(counts=counts, keep_names=False),
            "and keep_polarity=False": CompressionNoise(
                counts=counts, keep_names=False, keep_polarity=False
            ),
            "as_published()": CompressionNoise.as_published(counts=counts),
        }.items():
            ours = np.array([kept(sentences, noise.perturb(sentences, s)) for s in range(DRAWS)])
            random = np.random.default_rng(0).random(ours.shape) < ours.mean()
            print(
                f"| {name} | {ours.mean():.1%} | {f1(ours, people):.1f} | {f1(random, people):.1f} "
                f"| {f1(~ours, ~people):.1f} | {f1(~random, ~people):.1f} |"
            )


def print_sample(seed: int, size: int) -> None:
    texts = fetch_sentences("mr").data
    noisy = CompressionNoise(random_state=seed).perturb(texts)
    changed = [row for row, text in enumerate(texts) if noisy[row] != text]
    share = kept(texts, noisy).mean()
    print(f"MR: {len(changed) / len(texts):.1%} changed, {share:.1%} of words kept")
    for number, row in enumerate(np.random.default_rng(seed).permutation(changed)[:size], 1):
        print(f"{number:3} {texts[row]}\n  > {noisy[row]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, metavar="SEED", help="print changed MR sentences")
    parser.add_argument("--size", type=int, default=100, help="how many to print")
    parser.add_argument(
        "--development", action="store_true", help="leave the test documents unseen"
    )
    arguments = parser.parse_args()
    if arguments.sample is None:
        compare_with_people(arguments.development)
    else:
        print_sample(arguments.sample, arguments.size)
