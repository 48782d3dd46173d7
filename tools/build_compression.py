"""Rebuild the compression table that ships in the wheel: python tools/build_compression.py DATA."""

import json
import sys
from pathlib import Path

from sklearn_lingnoise import linguistics
from sklearn_lingnoise.linguistics._tables import table_path


def compression(data: Path) -> None:
    files = sorted((data / "compression").glob("*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    pairs = [(row["text"], summary) for row in rows for summary in row["summaries"]]
    linguistics.compile_compression(table_path("compression"), pairs)


if __name__ == "__main__":
    compression(Path(sys.argv[1]))
