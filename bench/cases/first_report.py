"""Time added from launch to a report by line, with a cold and a warm symbol cache."""

import os
import re
import shutil
import struct
from pathlib import Path
from typing import Callable

import inputs
from harness import (HOTLINE, PRELOADED, PROGRAMS, Command, Environment, against_peers, build,
                     medians, run)
from peers import GPERFTOOLS, PERF_RECORD

PATIENCE_S = 15
MODULE_RECORD, FRAME_RECORD = 3, 5


def outside_the_loop(command: Command, env: Environment = None) -> float:
    """Each program times its own loop; leaving that out leaves out most of the noise."""
    usage = run(command, env)
    return usage.wall_s - float(re.findall(r"Loop time of ([\d.]+)", usage.output)[0])


def patiently(command: Command) -> float:
    """A peer that runs out of time counts as having finished then."""
    return run(["sh", "-c", f'timeout {PATIENCE_S} "$@" || [ $? = 124 ]', "sh", *command]).wall_s


def once_if_slow(contender: Callable[[], float]) -> Callable[[], float]:
    figures = [0.0]

    def measure_or_recall() -> float:
        if figures[-1] < PATIENCE_S / 3:
            figures.append(contender())
        return figures[-1]

    return measure_or_recall


def clear(cache: bool) -> None:
    for folder in ["result", os.environ["XDG_CACHE_HOME"]][:1 + cache]:
        shutil.rmtree(folder, ignore_errors=True)


def by_run(command: Command, cold: bool) -> float:
    clear(cache=cold)
    return (outside_the_loop([HOTLINE, "run", "-o", "result", *command])
            + run([HOTLINE, "report", "--by", "line", "result"]).wall_s)


def by_preload(command: Command, cold: bool) -> float:
    """The text written at exit is the report."""
    clear(cache=cold)
    return outside_the_loop(command, {**PRELOADED, "OUT_PATTERN": "result/pc_hits_%d.txt"})


def compare_launches(name: str, command: Command) -> None:
    perf_report: Command = ["perf", "report", "--stdio", "--sort", "srcline", "--no-children",
                            "--call-graph", "none", "--no-inline"]
    pprof: Command = ["google-pprof", "--text", "--lines", command[0], "gperftools.prof"]
    figures = medians({
        "none": lambda: outside_the_loop(command),
        "hotline run, cold": lambda: by_run(command, cold=True),
        "hotline run, warm": lambda: by_run(command, cold=False),
        "preloaded, cold": lambda: by_preload(command, cold=True),
        "preloaded, warm": lambda: by_preload(command, cold=False),
        "perf": once_if_slow(
            lambda: outside_the_loop([*PERF_RECORD, *command]) + patiently(perf_report)),
        "gperftools": once_if_slow(
            lambda: outside_the_loop(command, GPERFTOOLS) + patiently(pprof)),
    }, rounds=3)
    floor = figures.pop("none")
    peers = {peer: figures.pop(peer) - floor for peer in ("perf", "gperftools")}
    for way, figure in figures.items():
        against_peers(f"{name}, {way}", figure - floor, peers, 0.5 if "cold" in way else 0.1)


def list_addresses(profile: bytes) -> str:
    """Every address in a raw profile's stacks, as llvm-symbolizer reads them."""
    paths, places, offset = {}, set(), 64
    while offset < struct.unpack_from("<Q", profile, 16)[0]:
        tag, module, place = struct.unpack_from("<IHxxQ", profile, offset)
        if tag & 0xff == MODULE_RECORD:
            paths[module] = profile[offset + 56:profile.index(0, offset + 56)].decode()
        elif tag & 0xff == FRAME_RECORD:
            places.add(divmod(place, 1 << 48))
        offset += (tag >> 8) * 8
    return "".join(f"{paths[module]} {address:#x}\n" for module, address in sorted(places)
                   if paths.get(module, "").startswith("/"))


def compare_resolvers(name: str, command: Command) -> None:
    run(command, {**PRELOADED, "HOTLINE_SUPERVISED": "1", "OUT_PATTERN": "raw.txt"})
    Path("addresses").write_text(list_addresses(Path("raw.hotline").read_bytes()))

    def resolve() -> float:
        clear(cache=True)
        return run([HOTLINE, "resolve", shutil.copy("raw.hotline", "copy.hotline")]).wall_s

    figures = medians({"hotline": resolve, "llvm-symbolizer":
                       lambda: run(["llvm-symbolizer"], stdin="addresses").wall_s}, rounds=3)
    against_peers(f"{name}, resolving alone, cold", figures.pop("hotline"), figures, 0.5)


def measure() -> None:
    programs: dict[str, Command] = {
        "50 ms program": [build(PROGRAMS / "brief.c"), 50],
        "CPython": inputs.cpython(1),
        "LAMMPS": inputs.lammps(60),
        "260 MB of DWARF": [inputs.heavy_dwarf()],
        "100 MB, symbols only": [inputs.symbols_only()],
    }
    for name, command in programs.items():
        compare_launches(name, command)
        compare_resolvers(name, command)
