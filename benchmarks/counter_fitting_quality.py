"""Measure counter-fitting on SimLex-999, and the noise's coverage of MR and CR.

`select` compares settings on held-out antonyms and WordNet's relations, without SimLex's pairs.
"""

import argparse
import itertools
import os
import tempfile
import time
import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from sklearn_lingnoise import CounterFittedNoise
from sklearn_lingnoise.datasets import fetch_sentences
from sklearn_lingnoise.linguistics import counter_fit
from sklearn_lingnoise.linguistics._analysis import analyse
from sklearn_lingnoise.linguistics._counter_fitting import SHIPPED_SETTINGS, published_constraints
from sklearn_lingnoise.linguistics._neighbours import unit_rows
from sklearn_lingnoise.noise._substitution import SiteFinder, substitutable
from sklearn_lingnoise.resources import WordVectors, data_folder, load_vectors

Graded = Sequence[tuple[str, str, float]]

FOLDER = data_folder() / "counter_fitting"
GRID = {
    "drop_components": (0, 3, 10, 30),
    "anchor": (0, 0.03, 0.1),
    "k1": (0.1, 0.3, 0.6),
    "k2": (0.1, 0.2),
    "delta": (1, 1.25, 1.5),
}


def spearman(vectors: WordVectors, pairs: Graded) -> float:
    ones, others, grades = zip(*pairs, strict=True)
    cosines = np.sum(vectors.unit_vectors(ones) * vectors.unit_vectors(others), axis=1)
    return spearmanr(cosines, grades).statistic


def read_simlex() -> Graded:
    lines = (FOLDER / "SimLex-999.txt").read_text().lower().splitlines()[1:]
    return [(one, other, float(grade)) for one, other, _, grade, *_ in map(str.split, lines)]


def simlex() -> None:
    vectors, pairs = load_vectors(), read_simlex()
    print(f"SimLex-999, before: {spearman(vectors, pairs):.3f}")
    for name, settings in {"authors'": {}, "shipped": SHIPPED_SETTINGS}.items():
        start = time.process_time()
        fitted = counter_fit(vectors, **published_constraints(FOLDER), **settings)
        seconds = time.process_time() - start
        print(f"SimLex-999, {name} settings: {spearman(fitted, pairs):.3f} ({seconds:.0f} CPU s)")


def coverage() -> None:
    noises = {
        "default": CounterFittedNoise(),
        "min_similarity=0.5": CounterFittedNoise(min_similarity=0.5),
        "as_published()": CounterFittedNoise.as_published(),
    }
    for data_set in ("mr", "cr"):
        texts, _ = fetch_sentences(data_set, return_X_y=True)
        analyses = analyse(list(texts), CounterFittedNoise().pipeline)
        tokens = sum(1 for analysis in analyses for _ in substitutable(analysis))
        for name, noise in noises.items():
            finder = SiteFinder(noise)
            covered = sum(bool(site.options) for one in analyses for site in finder.sites(one))
            print(f"{data_set.upper()}, {name}: {covered / tokens:.1%} of {tokens:,} tokens")


def wordnet_relations(words: list[str]) -> dict[int, set[tuple[str, str]]]:
    """Grade pairs by their commonest senses: 3 the same, 2 a kind of or similar, 1 related."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        archive = zipfile.ZipFile(data_folder() / "wordnet" / "wordnet.zip")
        archive.extractall(Path(folder, "corpora"))
        os.environ["NLTK_DATA"] = folder
        from nltk.corpus import wordnet

        members: dict[object, list[str]] = {}
        for word in words:
            if used := [lemma for lemma in wordnet.lemmas(word) if lemma.count()]:
                members.setdefault(max(used, key=lambda one: one.count()).synset(), []).append(word)
        graded: dict[int, set[tuple[str, str]]] = {3: set(), 2: set(), 1: set()}
        for sense, ones in members.items():
            parts = sense.part_meronyms() + sense.member_meronyms() + sense.substance_meronyms()
            sisters = [s for above in sense.hypernyms() for s in above.hyponyms() if s != sense]
            above = sense.hypernyms() + sense.similar_tos()
            related = {3: [sense], 2: above, 1: parts + sisters + sense.topic_domains()}
            for grade, senses in related.items():
                others = [word for other in senses for word in members.get(other, ())]
                graded[grade] |= {(min(a, b), max(a, b)) for a in ones for b in others if a != b}
    return graded


def select() -> None:
    rng = np.random.default_rng(0)
    constraints = published_constraints(FOLDER)
    words, _ = unit_rows(load_vectors(), constraints["vocabulary"])
    antonyms = sorted({(min(pair), max(pair)) for pair in constraints["antonyms"]})
    held_out = {pair for pair in antonyms if rng.random() < 0.2}
    graded = {g: p.difference(antonyms) for g, p in wordnet_relations(words[:15_000]).items()}
    common = {word for pairs in graded.values() for pair in pairs for word in pair}
    graded[0] = {pair for pair in held_out if common.issuperset(pair)}
    in_simlex = {(min(one, other), max(one, other)) for one, other, _ in read_simlex()}
    development = [
        (one, other, grade)
        for grade, pairs in graded.items()
        for one, other in rng.permutation(sorted(pairs - in_simlex))[:1000].tolist()
    ]
    # For speed, rare words outside the lists and the neighbourhood term are left out.
    listed = [word for pair in constraints["synonyms"] + antonyms for word in pair]
    vectors = WordVectors.from_words(*unit_rows(load_vectors(), words[:20_000] + listed))
    seen = [pair for pair in antonyms if pair not in held_out]
    for values in itertools.product(*GRID.values()):
        settings = dict(zip(GRID, values, strict=True))
        fitted = counter_fit(vectors, constraints["synonyms"], seen, k3=0, **settings)
        print(f"{spearman(fitted, development):.4f} {settings}", flush=True)


PARTS = {part.__name__: part for part in (simlex, coverage, select)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default the first two"
    )
    for name in parser.parse_args().parts or ("simlex", "coverage"):
        PARTS[name]()
