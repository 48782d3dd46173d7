"""Rebuild the tables that ship in the wheel: python tools/build_tables.py DATA [TABLE ...]."""

import argparse
import json
import os
import tempfile
import warnings
import zipfile
from pathlib import Path

from sklearn_lingnoise import linguistics
from sklearn_lingnoise.linguistics._counter_fitting import SHIPPED_SETTINGS, published_constraints
from sklearn_lingnoise.linguistics._tables import table_path
from sklearn_lingnoise.resources._pipelines import DEFAULT_PIPELINE


def wordnet(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        zipfile.ZipFile(data / "wordnet" / "wordnet.zip").extractall(Path(folder, "corpora"))
        os.environ["NLTK_DATA"] = folder
        linguistics.compile_wordnet(table_path("wordnet"))


def polarity(data: Path) -> None:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    ratings = SentimentIntensityAnalyzer().lexicon
    linguistics.compile_polarity(table_path("polarity"), {w: r / 4 for w, r in ratings.items()})


def compression(data: Path) -> None:
    files = sorted((data / "compression").glob("*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    pairs = [(row["text"], summary) for row in rows for summary in row["summaries"]]
    linguistics.compile_compression(table_path("compression"), pairs)


def neighbours(data: Path) -> None:
    constraints = published_constraints(data / "counter_fitting")
    fitted = linguistics.counter_fit(DEFAULT_PIPELINE, **constraints, **SHIPPED_SETTINGS)
    linguistics.compile_neighbours(table_path("neighbours"), fitted)


BUILDERS = {builder.__name__: builder for builder in (wordnet, polarity, compression, neighbours)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(BUILDERS)}; all by default")
    arguments = parser.parse_args()
    for name in arguments.tables or BUILDERS:
        BUILDERS[name](arguments.data)
