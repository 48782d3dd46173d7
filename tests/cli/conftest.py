import csv
import io
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from sklearn_lingnoise.cli import main
from sklearn_lingnoise.datasets import load_reviews


@pytest.fixture
def lingnoise(capsys, monkeypatch):
    """Run a command line in this process. The first argument is split at spaces."""

    def run(line, *more, stdin=b"", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capsys.readouterr()
        try:
            found = main([*line.split(), *more])
        except SystemExit as stop:
            found = stop.code
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run


@pytest.fixture
def data(tmp_path, monkeypatch, empty_cache):
    """Work in a folder with reviews.csv and the small vectors glove.txt."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    X, y = load_reviews(return_X_y=True)
    X, y = X[:120], np.array(["neg", "pos"])[y[:120]]
    with (folder / "reviews.csv").open("w", newline="", encoding="utf-8") as file:
        ids = (f"{row:03}" for row in range(len(X)))
        csv.writer(file).writerows([("id", "text", "label"), *zip(ids, X, y, strict=True)])
    (folder / "glove.txt").write_text("the 1 0 0 1\ngood 0 1 0 1\nbad 0 0 1 1\n")
    return SimpleNamespace(X=X, y=y, folder=folder)


@pytest.fixture
def model(data, lingnoise):
    """Add a.model to the folder."""
    return lingnoise(
        "train reviews.csv -o a.model --noise typo --alpha 0.8 --seed 3 "
        "--embeddings glove.txt --epochs 4 --json"
    )
