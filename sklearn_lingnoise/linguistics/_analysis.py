"""Tokens, tags, entities and dependency parses from spaCy, computed once per distinct text."""

import functools
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..resources._folders import file_stamp
from ..resources._pipelines import fetch_pipeline
from ..resources._text_cache import Record, cached_records
from ..resources._vectors import load_vectors

_VERSION = 1
_UNUSED_COMPONENTS = ["attribute_ruler", "lemmatizer", "senter"]
_CHARACTERS_A_BATCH = 8000
# Clitics as pre-tokenised corpora write them, which spaCy's tokeniser would break up further.
_LOOSE_CLITIC = re.compile(r"(?<!\S)(n ?['’]t|['’](?:m|re|ve|ll|d|s))(?!\S)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Analysis:
    """One text's tokens as parallel lists. White space is never a token."""

    text: str
    starts: list[int]
    ends: list[int]
    words: list[str]  # lower-cased, with straight apostrophes; "n 't" is the one word "n't"
    tags: list[str]  # Penn Treebank
    deps: list[str]  # spaCy's English labels; a sentence's root is "ROOT"
    heads: list[int]  # token numbers; a root is its own head
    entities: list[str]  # the entity's type, or ""


def analysis_recipe(pipeline: str | os.PathLike[str]) -> str:
    """Name what an analysis depends on, for the cache keys of all that is derived from it."""
    return f"analysis {_VERSION} {file_stamp(fetch_pipeline(pipeline) / 'meta.json')}"


def analyse(texts: Sequence[str], pipeline: str | os.PathLike[str]) -> list[Analysis]:
    """Return each text's analysis, running spaCy only on texts that the cache has not seen."""
    parse = functools.partial(_parse, folder=fetch_pipeline(pipeline).resolve())
    records = cached_records(analysis_recipe(pipeline), texts, parse, task="Parsing")
    return [_from_record(text, record) for text, record in zip(texts, records, strict=True)]


def _from_record(text: str, record: Record) -> Analysis:
    starts, ends, heads = np.frombuffer(record[0], np.int32).reshape(3, -1).tolist()
    labels = record[1].decode().split("\t")
    words = [_plain(text[start:end]).lower() for start, end in zip(starts, ends, strict=True)]
    return Analysis(text, starts, ends, words, labels[:-1:3], labels[1::3], heads, labels[2::3])


def _plain(token: str) -> str:
    # spaCy's strings cannot hold lone surrogates.
    return token.replace("’", "'").replace(" ", "").encode("utf-8", "replace").decode()


@functools.lru_cache(maxsize=2)
def _load(folder: Path) -> Any:
    import spacy
    from thinc.api import NumpyOps

    nlp = spacy.load(folder, exclude=_UNUSED_COMPONENTS)
    if missing := {"tagger", "parser"} - set(nlp.pipe_names):
        raise ValueError(f"The spaCy pipeline in {folder} has no {' or '.join(sorted(missing))}.")
    if nlp.vocab.vectors.size and nlp.vocab.vectors.mode == "default":
        # In place of spaCy's private copy, the mapped one that all workers and the classifier share.
        nlp.vocab.vectors.data = np.asarray(load_vectors(folder).matrix)
    numpy_blas = NumpyOps(use_blis=False)  # faster than the BLIS that thinc bundles
    for _, component in nlp.pipeline:
        for layer in component.model.walk() if hasattr(component, "model") else ():
            layer.ops = numpy_blas
    return nlp


def _token_spans(text: str, tokenizer: Any) -> list[tuple[int, int]]:
    spans = []
    offset = 0
    for number, part in enumerate(_LOOSE_CLITIC.split(text)):
        if number % 2:
            spans.append((offset, offset + len(part)))
        else:
            tokens = tokenizer(part.encode("utf-8", "replace").decode())
            spans += [(offset + t.idx, offset + t.idx + len(t)) for t in tokens if not t.is_space]
        offset += len(part)
    return spans


def _parse(texts: list[str], folder: Path) -> list[Record]:
    from spacy.tokens import Doc

    nlp = _load(folder)
    spans = [_token_spans(text, nlp.tokenizer) for text in texts]
    docs = (
        Doc(nlp.vocab, words=[_plain(text[start:end]) for start, end in row])
        for text, row in zip(texts, spans, strict=True)
    )
    batch_size = max(1, _CHARACTERS_A_BATCH * len(texts) // max(1, sum(map(len, texts))))
    records: list[Record] = []
    for row, doc in zip(spans, nlp.pipe(docs, batch_size=batch_size), strict=True):
        numbers = [start for start, _ in row] + [end for _, end in row] + [t.head.i for t in doc]
        labels = "".join(f"{t.tag_}\t{t.dep_}\t{t.ent_type_}\t" for t in doc)
        records.append((np.array(numbers, np.int32).tobytes(), labels.encode()))
    return records
