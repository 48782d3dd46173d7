"""Print 100 changed MR and CR sentences, to judge WordNetNoise's defaults by reading."""

import numpy as np

from sklearn_lingnoise import WordNetNoise, show_edits
from sklearn_lingnoise.datasets import fetch_sentences

if __name__ == "__main__":
    # The defaults were chosen on the rows before these.
    for name, first_row in (("mr", 4000), ("cr", 2500)):
        texts = fetch_sentences(name).data[first_row:]
        changed = show_edits(WordNetNoise(random_state=1).fit_transform(texts)).texts
        for number in np.random.default_rng(1).permutation(len(changed))[:50]:
            print(changed[number].plain())
