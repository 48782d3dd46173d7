"""Rebuild the tables that ship in the wheel: python tools/build_tables.py DATA [TABLE ...]."""

import argparse
import os
import tempfile
import warnings
import zipfile
from pathlib import Path

from sklearn_lingnoise import linguistics
from sklearn_lingnoise.linguistics._tables import table_path


def wordnet(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        zipfile.ZipFile(data / "wordnet" / "wordnet.zip").extractall(Path(folder, "corpora"))
        os.environ["NLTK_DATA"] = folder
        linguistics.compile_wordnet(table_path("wordnet"))


def polarity(data: Path) -> None:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    ratings = SentimentIntensityAnalyzer().lexicon
    linguistics.compile_polarity(table_path("polarity"), {w: r / 4 for w, r in ratings.items()})


BUILDERS = {builder.__name__: builder for builder in (wordnet, polarity)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(BUILDERS)}; all by default")
    arguments = parser.parse_args()
    for name in arguments.tables or BUILDERS:
        BUILDERS[name](arguments.data)
