"""The size of a resolved profile, and how it grows with the length of the run."""

from pathlib import Path

import inputs
from harness import PRELOADED, Command, against_peers, run
from peers import PERF_RECORD


def profile_size(command: Command) -> int:
    run(command, PRELOADED)
    return Path("pc_hits_0.hotline").stat().st_size


def compare(name: str, short: Command, ten_times_longer: Command) -> None:
    size = profile_size(short)
    run([*PERF_RECORD, *short])
    against_peers(name, size, {"perf": Path("perf.data").stat().st_size}, 1 / 20, "B")
    against_peers(f"{name}, ten times as long", profile_size(ten_times_longer),
                  {"the short run": size}, 1.5, "B")


def measure() -> None:
    compare("CPython, 3 s", inputs.cpython(3), inputs.cpython(30))
    compare("LAMMPS, 300 steps", inputs.lammps(300), inputs.lammps(3000))
