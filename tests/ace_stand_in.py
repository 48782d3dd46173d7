"""A stand-in for ACE that replays recorded exchanges, and fails in the ways that ACE does.

Its "grammar" is a JSON file of settings:

exchanges  the path of the recordings
log        a file that gets a line for each start and each request
faults     a list of [task, part of a request, fault, how many times]
renamed    {recorded word: the word to use in its place}, for words that were never recorded
"""

import gzip
import json
import os
import re
import sys
import time
from pathlib import Path


def loosely(sentence):
    """The recordings show that ACE parses alike whatever the case and the spacing."""
    return re.sub(r'[\s.!"]', "", sentence.lower())


def main(arguments):
    if arguments == ["-V"]:
        return print("ACE version 0.9.34")
    try:
        settings = json.loads(Path(arguments[arguments.index("-g") + 1]).read_text())
    except ValueError:
        sys.exit("version mismatch: this grammar image was compiled by another ACE")
    task = "generate" if "-e" in arguments else "parse"
    log = Path(settings["log"])

    def note(**event):
        with log.open("a") as lines:
            lines.write(json.dumps({"task": task, "pid": os.getpid(), **event}) + "\n")

    with gzip.open(settings["exchanges"], "rt", encoding="utf-8") as lines:
        recorded = [row for row in map(json.loads, lines) if row["task"] == task]
    replies = {row["stdin"]: row["stdout"].partition("\n")[2] for row in recorded}
    nothing = next(r for r in replies.values() if "(:results . ())" in r and ":error" not in r)
    similar = {loosely(request): reply for request, reply in replies.items()}

    note(arguments=arguments)
    sys.stdin.reconfigure(encoding="utf-8")
    sys.stdout.reconfigure(encoding="utf-8")
    print(recorded[0]["stdout"].partition("\n")[0], flush=True)
    for line in sys.stdin:
        request = line.rstrip("\n")
        note(request=request)
        fault = built_in_fault(task, request) or planned_fault(settings, task, request, log)
        for old, new in settings["renamed"].items():
            request = request.replace(new, old)
        reply = replies.get(request) or similar.get(loosely(request), nothing)
        for old, new in settings["renamed"].items():
            reply = reply.replace(old, new)
        answer(reply, fault, nothing)


def built_in_fault(task, request):
    if not request.isascii() and "UTF-8" not in os.environ.get("LC_ALL", ""):
        return "hang"
    if task == "generate":
        return "crash" if '\\"' in request else None
    if request.startswith("<DOC"):
        return "babble"
    return "crash" if re.search(r"\S{20000}", request) else None


def planned_fault(settings, task, request, log):
    for faulty_task, part, fault, times in settings["faults"]:
        if faulty_task == task and part in request:
            events = map(json.loads, log.read_text().splitlines())
            seen = sum(e["task"] == task and part in e.get("request", "") for e in events)
            if seen <= times:
                return fault


def answer(reply, fault, nothing):
    def timed_out(reply):
        return reply.replace("(:total", '(:error . "timeout") (:total')

    if fault == "hang":
        time.sleep(60)
    if fault == "timeout":
        time.sleep(0.6)
    written = {
        "crash": "",
        "crash_midway": reply[: len(reply) // 2],
        "babble": "<DOC>\n\n\n",
        "timeout": timed_out(nothing),
        "timeout_at_once": timed_out(nothing),
        "timeout_with_results": timed_out(reply),
    }.get(fault, reply)
    print(written, end="", flush=True)
    if fault in ("crash", "crash_midway", "crash_afterwards"):
        os._exit(139)


if __name__ == "__main__":
    main(sys.argv[1:])
