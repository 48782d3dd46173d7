"""One long-lived ACE process, which is replaced whenever it cannot be trusted.

PyDelphin writes the requests and reads the replies. Starting and stopping are done here, since
PyDelphin has no time limit, and after a crash either gives up for good or loses the next reply.
"""

import contextlib
import functools
import locale
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, NamedTuple

from .._extras import import_extra
from ..resources._download import ResourceError
from ..resources._erg import HOW_TO_GET

_STARTING_SECONDS = 120
_WATCHDOG_FACTOR = 3  # ACE looks at its own clock only between steps
_UTF8_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
_OPTIONS = {"ACEParser": ["-1"], "ACEGenerator": ["-r", "root_strict root_frag"]}


class AceSettings(NamedTuple):
    """Which ACE and grammar to run, and the limits on each request."""

    grammar: Path
    executable: Path
    timeout: int
    max_megabytes: int


class Reply(NamedTuple):
    """ACE's results, best first, and what went wrong if there are none."""

    results: list[dict[str, Any]]
    failure: Literal["timed_out", "crashed"] | None = None


@functools.cache
def load_pydelphin() -> ModuleType:
    """Import ``delphin.ace``, which would change the program's locale, or fail on a missing one."""
    in_use, wanted = locale.setlocale(locale.LC_ALL), os.environ.get("LC_ALL")
    os.environ["LC_ALL"] = "C"
    try:
        return import_extra("delphin.ace", extra="erg", purpose="ERGNoise")
    finally:
        del os.environ["LC_ALL"]
        if wanted is not None:
            os.environ["LC_ALL"] = wanted
        locale.setlocale(locale.LC_ALL, in_use)


class Ace:
    """A parser or generator. Each new process must first answer ``probe``, or there is an error.

    That tells a broken installation from a hard sentence, so that only the latter is ever cached.
    """

    def __init__(self, kind: str, settings: AceSettings, probe: Callable[[], str]) -> None:
        self._kind, self._settings, self._probe = kind, settings, probe
        self.probed: dict[str, Any] = {}  # the best result for the probe
        self._client: Any = None
        self._child: subprocess.Popen[str] | None = None
        self._cancelled = False
        self._lock = threading.Lock()

    def ask(self, line: str) -> Reply:
        """Send one line. If the process fails, a fresh one has a second try."""
        for _ in range(2):
            if self._client is None:
                self._start()
            began = time.monotonic()
            reply = self._exchange(line, _WATCHDOG_FACTOR * self._settings.timeout)
            # A process that has been idle can report a timeout at once.
            too_soon = time.monotonic() - began < self._settings.timeout / 2
            if reply.failure == "timed_out" and too_soon:
                self.close()
            if self._client is not None:
                break
        return reply

    def cancel(self) -> None:
        """From any thread, end the request in progress and refuse all others."""
        with self._lock:
            self._cancelled = True
        self._kill()

    def close(self) -> None:
        """End the process and release its pipes."""
        self._kill()
        with self._lock:
            child, self._child, self._client = self._child, None, None
        if child:
            with contextlib.suppress(OSError), child:
                pass

    def _start(self) -> None:
        grammar, executable, timeout, megabytes = self._settings
        # A new list each time, since PyDelphin appends to it.
        options = [*_OPTIONS[self._kind], f"--timeout={timeout}"]
        options += [f"--max-{phase}-megabytes={megabytes}" for phase in ("chart", "unpack")]
        # Other than in a UTF-8 locale, ACE hangs on input that is not ASCII.
        environment = {**os.environ, "LC_ALL": _UTF8_LOCALE}
        base = getattr(load_pydelphin(), self._kind)
        client = type(self._kind, (base,), {"_open": lambda client: self._spawn(client)})
        with tempfile.TemporaryFile() as log:
            try:
                self._client = client(grammar, options, executable, environment, stderr=log)
            except (OSError, subprocess.CalledProcessError) as error:
                raise ResourceError(f"Could not run {executable} ({error}). {HOW_TO_GET}") from None
            results, _ = self._exchange(self._probe(), _STARTING_SECONDS)
            if not results:
                self.close()
                log.seek(0)
                said = log.read().decode(errors="replace").strip()[-500:] or "nothing"
                raise ResourceError(
                    f"{executable} with {grammar} failed on a trivial sentence, and said: {said}\n"
                    "A grammar image works only with the version of ACE that compiled it, and "
                    f"needs enough time and memory. {HOW_TO_GET}"
                )
        self.probed = results[0]

    def _spawn(self, client: Any) -> None:
        """Stand in for PyDelphin's ``_open``, which it also calls to restart a dead process."""
        with self._lock:
            if self._cancelled or self._child:
                raise ChildProcessError("ACE has stopped")
            self._child = client._p = subprocess.Popen(
                [client.executable, "-g", client.grm, *client._cmdargs, *client.cmdargs],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=client._stderr,
                env=client.env,
                encoding="utf-8",
                errors="replace",
                start_new_session=True,  # so that a wrapper script and its ACE end together
            )
        client.run_infos.append({})

    def _kill(self) -> None:
        with self._lock, contextlib.suppress(ProcessLookupError, PermissionError):
            if self._child and self._child.returncode is None:
                os.killpg(self._child.pid, signal.SIGKILL)

    def _exchange(self, line: str, seconds: float) -> Reply:
        watchdog = threading.Timer(seconds, self._kill)
        began = time.monotonic()
        watchdog.start()
        try:
            response = self._client.interact(line)
        except (OSError, ValueError, AssertionError, TypeError):  # a closed pipe, or half a reply
            response = {}
        finally:
            watchdog.cancel()
        if "readings" not in response:  # the count follows the results in every whole reply
            self.close()
            return Reply([], "timed_out" if time.monotonic() - began >= seconds else "crashed")
        # Results count whatever the error: after idling, complete ones can come with "timeout".
        timed_out = not response["results"] and "timeout" in response.get("error", "")
        return Reply(response["results"], "timed_out" if timed_out else None)
