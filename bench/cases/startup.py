"""Time added to the start and the exit of a process that takes no sample."""

import os
from pathlib import Path
from typing import Callable, Mapping

from harness import (BUILD, HOTLINE, PRELOADED, PROGRAMS, ROOT, Command, Word, against_peers, build,
                     medians, run, timed)
from peers import GPERFTOOLS, PERF_RECORD

PROCESSES = 2000


def repeated(count: int, variables: Mapping[str, str], *command: Word) -> Callable[[], float]:
    launcher: Command = ["./repeat", count, *(f"{name}={value}" for name, value in variables.items())]
    return lambda: float(run([*launcher, *command]).output)


def added(contenders: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    figures = medians(contenders, rounds)
    floor = figures.pop("none")
    return {name: figure - floor for name, figure in figures.items()}


def compare_one_process(program: Path) -> None:
    linked = build(PROGRAMS / "brief.c", f"-L{BUILD}/lib",
                   *(ROOT / "serial.flag").read_text().split(), name="linked")
    figures = added({"none": repeated(100, {}, program),
                     "preloaded": repeated(100, PRELOADED, program),
                     "linked": repeated(100, {"ENABLE_PROF": "1"}, linked),
                     "linked, not sampling": repeated(100, {}, linked),
                     "hotline run": repeated(20, {}, HOTLINE, "run", program),
                     "gperftools": repeated(100, GPERFTOOLS, program)}, rounds=5)
    peers = {"gperftools": figures.pop("gperftools")}
    for way, figure in figures.items():
        against_peers(way, figure, peers, 0.25)


def compare_a_build(program: Path) -> None:
    Path("Makefile").write_text(f"all: $(shell seq {PROCESSES})\n%::\n\t@{program}\nMakefile:;\n")
    os.environ.pop("MAKEFLAGS", None)
    make: Command = ["make"]
    figures = added({"none": timed(make), "hotline": timed([HOTLINE, "run", *make]),
                     "perf": timed([*PERF_RECORD, *make]),
                     "gperftools": timed(make, GPERFTOOLS)}, rounds=3)
    against_peers(f"a build of {PROCESSES:,} processes, by hotline run", figures.pop("hotline"),
                  figures, 0.5)


def measure() -> None:
    build(PROGRAMS / "repeat.c")
    program = build(PROGRAMS / "brief.c")
    compare_one_process(program)
    compare_a_build(program)
