"""The cost of one sample with its stack, from the time taken from a spinning thread."""

from pathlib import Path
from typing import Callable

from harness import (PRELOADED, PROGRAMS, Command, Environment, against_peers, build, interleaved,
                     medians, note, run)
from peers import GPERFTOOLS, PERF_RECORD, TICKS_PER_SECOND


def stolen(command: Command, env: Environment = None) -> Callable[[], float]:
    return lambda: float(run(command, env).output) / 1e6 / TICKS_PER_SECOND


def costs(command: Command, rounds: int, **more: Callable[[], float]) -> dict[str, float]:
    """A busy host can take far more than a sample does, and only ever adds: the best round counts."""
    figures = interleaved({"none": stolen(command), "hotline": stolen(command, PRELOADED), **more}, rounds)
    floor = min(figures.pop("none"))
    return {name: min(values) - floor for name, values in figures.items()}


def compare(label: str, command: Command, rounds: int) -> None:
    empty = build(PROGRAMS / "empty_handler.c", "-shared", "-fPIC")
    figures = costs(command, rounds, perf=stolen([*PERF_RECORD, *command]),
                    gperftools=stolen(command, GPERFTOOLS),
                    empty=stolen(command, {"LD_PRELOAD": str(empty)}))
    ours, floor = figures.pop("hotline"), figures.pop("empty")
    against_peers(label, ours, figures, 1 / 3)
    against_peers("", ours, {"an empty handler": floor}, 1.15)


def compare_at_10_khz(program: Path) -> None:
    empty = build(PROGRAMS / "empty_perf_handler.c", "-shared", "-fPIC")
    figures = medians({"none": stolen([program]),
                       "hotline": stolen([program], {**PRELOADED, "HOTLINE_HZ": "10000"}),
                       "empty": stolen([program], {"LD_PRELOAD": str(empty)})})
    ours, floor = ((figures[name] - figures["none"]) * TICKS_PER_SECOND / 10_000
                   for name in ("hotline", "empty"))
    against_peers("35 frames, at 10 kHz", ours, {"an empty handler": floor}, 1.15)


def measure() -> None:
    program = build(PROGRAMS / "stolen_time.c", "-pthread")
    compare("35 frames", [program], rounds=15)
    compare("35 frames, among 1,000 threads", [program, 0, 1000], rounds=7)
    compare_at_10_khz(program)
    compare("200 frames", [program, 165], rounds=7)
    note("100,000 frames", costs([program, 100_000], rounds=3)["hotline"], "s",
         "every profiler cuts these, at its own depth")
