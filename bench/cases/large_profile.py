"""Views of one process with ever-new stacks, and of one with ten times as many."""

from pathlib import Path

from harness import HOTLINE, TEST_PROGRAMS, against_peers, build, medians, note, run, timed

VIEWS = ["report", "report --by line", "tree", "hits", "export --format pprof"]


def measure() -> None:
    program = build(TEST_PROGRAMS / "new_stacks.c")
    for name, seconds in ("small", "1"), ("large", "10"):
        run([HOTLINE, "run", "-o", name, program, seconds, 200])
        note(f"the {name} profile", Path(name, "pc_hits_0.hotline").stat().st_size, "B")
    for view in VIEWS:
        times = medians({name: timed([HOTLINE, *view.split(), name])
                         for name in ("small", "large")})
        against_peers(view, times.pop("large"), times, 11)
