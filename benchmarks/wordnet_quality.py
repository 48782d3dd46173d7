"""WordNetNoise's defaults: a sample to judge by reading, and how many names lower case loses.

The news text is read from compression/ in the data folder (SKLEARN_LINGNOISE_DATA).
"""

import json

import numpy as np

from sklearn_lingnoise import CounterFittedNoise, WordNetNoise, show_edits
from sklearn_lingnoise.datasets import fetch_sentences
from sklearn_lingnoise.linguistics._analysis import analyse
from sklearn_lingnoise.resources import data_folder

NAME_TYPES = ("PERSON", "ORG", "GPE", "LOC", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART")


def print_sample() -> None:
    # The defaults were chosen on the rows before these.
    for name, first_row in (("mr", 4000), ("cr", 2500)):
        texts = fetch_sentences(name).data[first_row:]
        changed = show_edits(WordNetNoise(random_state=1).fit_transform(texts)).texts
        for number in np.random.default_rng(1).permutation(len(changed))[:50]:
            print(changed[number].plain())


def count_lost_names() -> None:
    lines = (data_folder() / "compression" / "bnc.jsonl").read_bytes().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    names = {
        (row, start)
        for row, analysis in enumerate(analyse(texts, "en_core_web_lg"))
        for start, entity in zip(analysis.starts, analysis.entities, strict=True)
        if entity in NAME_TYPES and analysis.text[start].isupper()
    }
    print(f"\nOf {len(names):,} capitalised words in names, changed at α=0 once lower-cased:")
    for noise in (
        WordNetNoise(alpha=0),
        WordNetNoise.as_published(alpha=0),
        CounterFittedNoise(alpha=0),
    ):
        edits = show_edits(
            noise.set_params(random_state=0).fit_transform([t.lower() for t in texts])
        )
        print(f"{len(names & {(edit.row, edit.start) for edit in edits}) / len(names):.1%} {noise}")


if __name__ == "__main__":
    print_sample()
    count_lost_names()
