"""The page's size and speed in Chromium, and the exports beside perf's."""

import json
from pathlib import Path

import inputs
from harness import (BUILD, HOTLINE, PROGRAMS, ROOT, against_limit, against_peers, build, medians,
                     note, run, timed)
from peers import PERF_RECORD


def times_of(result: str) -> dict[str, float]:
    run([HOTLINE, "html", result, "-o", "page.html"])
    times: dict[str, float] = json.loads(
        run(["node", PROGRAMS / "time_page.mjs", "page.html"]).output)
    return times


def compare_exports() -> None:
    """Each of perf's ways to another viewer starts with `perf script`, which is all that is timed."""
    perf = timed(["perf", "script", "--no-inline", "-F", "tid,time,ip,sym"])
    exports = {f"export --format {name}": timed([HOTLINE, "export", "result", "--format", name])
               for name in ("folded", "pprof", "callgrind", "trace")}
    page = timed([HOTLINE, "html", "result", "-o", "page.html"])
    seconds = medians({"perf script": perf, "html": page, **exports}, rounds=3)
    peers = {"perf script": seconds.pop("perf script")}
    for name, figure in seconds.items():
        against_peers(f"CPython, {name}", figure, peers, 0.5)


def measure() -> None:
    run([HOTLINE, "run", "-o", "result", *inputs.cpython(5)])
    run([*PERF_RECORD, *inputs.cpython(5)])
    compare_exports()
    against_limit("CPython, first drawing of the page", times_of("result")["open"], 1, "s")
    against_limit("CPython, size of the page", Path("page.html").stat().st_size, 2e6, "B")

    run([build(PROGRAMS / "wide_job.c", f"-I{ROOT}/lib", BUILD / "command/libcommand.a",
               "-liberty"), "wide.hotline"])
    times = times_of("wide.hotline")
    note("1,000 ranks, first drawing", times.pop("open"), "s")
    note("1,000 ranks, size of the page", Path("page.html").stat().st_size, "B")
    for change, figure in times.items():
        against_limit(f"1,000 ranks, {change}", figure, 0.1, "s")
