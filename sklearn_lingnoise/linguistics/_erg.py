"""Each sentence's realisations by the grammar, worked out in parallel and cached as they come."""

import json
import queue
import re
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ..resources._folders import file_stamp
from ..resources._text_cache import Record, cached_records
from ._ace import Ace, AceSettings, load_pydelphin
from ._erg_unknown import Placeholders

_VERSION = 1
_PROBE = "The dog chased the cat."
_SENTENCES_A_JOB = 16  # between writes to the cache: about a minute's work
_SPLIT_NEGATION = re.compile(r"(?<=n) (?='t\b)", re.IGNORECASE)
# ACE takes "<DOC" for markup, and dies of huge tokens. Controls and surrogates are not text.
_UNSENDABLE = re.compile(r"^<|\S{200}|[\x00-\x1f\x7f\ud800-\udfff]")
_inflecting = threading.Lock()  # lemminflect loads its tables on first use, without a lock


class Realisations(NamedTuple):
    """What the grammar made of one sentence."""

    outcome: str  # "generated", "skipped", "not_parsed", "not_generated", "timed_out" or "crashed"
    surfaces: Sequence[str] = ()  # distinct and sorted, in ACE's case and punctuation
    unknown_words: Sequence[str] = ()  # as they were put back


def erg_recipe(settings: AceSettings) -> str:
    """Name what realisations depend on, for the cache keys of all that is derived from them."""
    stamps = file_stamp(settings.grammar), file_stamp(settings.executable)
    return f"erg {_VERSION} {stamps} {settings.timeout} {settings.max_megabytes}"


def realise(sentences: Sequence[str], settings: AceSettings, n_jobs: int) -> list[Realisations]:
    """Return each sentence's realisations, running ACE only for those that the cache lacks."""
    load_pydelphin()  # before there are threads
    workers = [_Worker(settings) for _ in range(n_jobs)]
    idle: queue.LifoQueue[_Worker] = queue.LifoQueue()
    for worker in workers:
        idle.put(worker)

    def record(line: str) -> Record:
        worker = idle.get()
        try:
            return (json.dumps(worker.realise(line)).encode(),)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(n_jobs)
    try:
        records = cached_records(
            erg_recipe(settings),
            [_one_line(sentence) for sentence in sentences],
            lambda lines: list(threads.map(record, lines)),
            task="Running the ERG",
            chunk_size=_SENTENCES_A_JOB * n_jobs,
        )
    finally:
        for worker in workers:
            worker.cancel()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()
    return [Realisations(*json.loads(packed)) for (packed,) in records]


def _one_line(sentence: str) -> str:
    # ACE would answer a line break with two replies, and stay one behind ever after.
    return _SPLIT_NEGATION.sub("", " ".join(sentence.replace("’", "'").split()))


class _Worker:
    """A parser and a generator, each started when it is first needed."""

    def __init__(self, settings: AceSettings) -> None:
        self._parser = Ace("ACEParser", settings, lambda: _PROBE)
        self._generator = Ace("ACEGenerator", settings, lambda: self._parser.probed["mrs"])

    def realise(self, line: str) -> Realisations:
        if not line or _UNSENDABLE.search(line):
            return Realisations("skipped")
        parses, failure = self._parser.ask(line)
        if not parses:
            return Realisations(failure or "not_parsed")
        with _inflecting:
            placeholders = Placeholders(line, parses[0]["mrs"])
        mrs = placeholders.mrs
        # In a name, a quotation mark kills the generator, and PyDelphin refuses an odd bracket.
        if mrs is None or '\\"' in mrs or mrs.count("[") != mrs.count("]"):
            return Realisations("not_generated")
        results, failure = self._generator.ask(mrs)
        if not results:
            return Realisations(failure or "not_generated")
        with _inflecting:
            surfaces = {placeholders.restore(r["surface"], r["derivation"]) for r in results}
        return Realisations("generated", sorted(surfaces), sorted(placeholders.restored))

    def cancel(self) -> None:
        self._parser.cancel()
        self._generator.cancel()

    def close(self) -> None:
        self._parser.close()
        self._generator.close()
