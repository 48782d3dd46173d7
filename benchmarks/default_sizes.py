"""The classifier's defaults on few rows and on many, tested on SST-2's test sentences.

GLUE's phrases are read from sentences/ in the data folder (SKLEARN_LINGNOISE_DATA).
"""

import time

import numpy as np

from sklearn_lingnoise import KimCNNClassifier
from sklearn_lingnoise.datasets import fetch_sentences, read_labelled
from sklearn_lingnoise.resources import data_folder

if __name__ == "__main__":
    X, y = fetch_sentences("sst2", return_X_y=True)
    phrases = read_labelled(data_folder() / "sentences" / "glue_sst2_train.tsv")
    test = fetch_sentences("sst2", subset="test", return_X_y=True)
    for texts, labels in ((X[:500], y[:500]), (X, y), phrases):
        start = time.perf_counter()
        scores = [
            KimCNNClassifier(random_state=seed).fit(texts, labels).score(*test) for seed in range(3)
        ]
        seconds = (time.perf_counter() - start) / 3
        spread = f"{min(scores):.1%} to {max(scores):.1%}"
        print(f"| {len(texts):,} | {np.mean(scores):.1%} | {spread} | {seconds:.0f} s |")
