"""The built-in sample of reviews."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils import Bunch

from ._sentences import fixed_shuffle


def load_reviews(*, return_X_y: bool = False) -> Any:
    """Load 800 review sentences from eight domains, half positive and half negative.

    They are model-written and model-labelled: good for trying things out, and no benchmark.

    Parameters
    ----------
    return_X_y : bool, default=False
        Return ``(data, target)`` in place of a Bunch.

    Returns
    -------
    Bunch
        ``data`` (a list of texts, in a fixed shuffled order), ``target`` (0 or 1),
        ``target_names`` and ``domain`` (for each text).

    Examples
    --------
    >>> X, y = load_reviews(return_X_y=True)
    >>> len(X), int(y.sum())
    (800, 400)
    """
    lines = Path(__file__).with_name("reviews.tsv").read_text(encoding="utf-8").splitlines()[1:]
    domains, labels, texts = zip(*(line.split("\t") for line in fixed_shuffle(lines)), strict=True)
    data, target = list(texts), np.array([int(label == "pos") for label in labels])
    if return_X_y:
        return data, target
    return Bunch(
        data=data, target=target, target_names=["negative", "positive"], domain=np.array(domains)
    )
