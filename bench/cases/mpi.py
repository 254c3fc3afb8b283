"""MPI jobs: the cost to a message, and the cost of resolving when many ranks end together."""

import os
import re
import shutil
import statistics
import threading
from pathlib import Path
from typing import Iterable

from harness import (HOTLINE, PRELOADED, PROGRAMS, Command, against_limit, against_peers, build, note,
                     run, show)

RANKS = 32

# Each rank works for 0.2 s of CPU time in a large binary with DWARF, and waits for all the others.
SCRIPT = """
import json, os, time
while time.process_time() < 0.2:
    json.loads(json.dumps([{"n": n, "text": str(n) * 3} for n in range(200)]))
open("ready/" + os.environ["PMI_RANK"], "w").close()
while len(os.listdir("ready")) < int(os.environ["PMI_SIZE"]):
    time.sleep(0.01)
"""


def medians_of(rounds: Iterable[Iterable[Iterable[float]]]) -> list[list[float]]:
    """Each round has some figures for each contender."""
    return [[statistics.median(figures) for figures in zip(*runs)] for runs in zip(*rounds)]


def measure_latency() -> None:
    """Latency depends on where a job's cores lie, so 1% can only be told within one job."""
    program = build(PROGRAMS / "ping_pong.c", compiler="mpicc.openmpi")
    job: Command = ["mpirun.openmpi", "-n", 2, "--bind-to", "hwthread", "--mca", "pml", "ob1", program]
    commands: list[Command] = [[HOTLINE, "run", *job], job]
    rounds = [[map(float, run(command).output.split()) for command in commands] for _ in range(9)]
    (ours, ratio), (native, noise) = medians_of(rounds)
    against_limit("ping-pong latency, added by sampling", 100 * (ratio - 1), 1, "%")
    note("the same figure without hotline", 100 * (noise - 1), "%")
    note("ping-pong latency", ours, "s", f"native {show(native, 's')}; separate runs differ by chance")


def proportional_bytes(pid: str) -> int:
    """The memory of a process and its descendants, where each shared page counts in part."""
    try:
        found = re.search(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M)
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return (int(found[1]) * 1024 if found else 0) + sum(map(proportional_bytes, children))


def resolving(ranks: int, meter: Path) -> tuple[float, float]:
    """The CPU seconds and the peak bytes of all the resolvers of a job together, from a cold cache."""
    for folder in ("ready", os.environ["XDG_CACHE_HOME"]):
        shutil.rmtree(folder, ignore_errors=True)
    Path("ready").mkdir()
    for log in ("pids", "seconds"):
        Path(log).write_text("")
    variables = {**PRELOADED, "ENABLED_PROC": "ALL", "HOTLINE_BIN": meter, "METERED": HOTLINE}
    job = threading.Thread(target=run, args=[[
        "mpirun.mpich", "-n", ranks, "env", *(f"{name}={value}" for name, value in variables.items()),
        "python3-dbg", "-c", SCRIPT]])
    peak = 0
    job.start()
    while job.is_alive():
        peak = max(peak, sum(map(proportional_bytes, Path("pids").read_text().split())))
        job.join(0.005)
    for rank in range(ranks):
        if ".c:" not in Path(f"pc_hits_{rank}.txt").read_text():
            raise RuntimeError(f"rank {rank} was not resolved")
        Path(f"pc_hits_{rank}.txt").unlink()
    return sum(map(float, Path("seconds").read_text().split())), peak


def measure_resolving() -> None:
    meter = build(PROGRAMS / "metered.c")
    one, many = medians_of((resolving(1, meter), resolving(RANKS, meter)) for _ in range(5))
    against_peers(f"resolvers of {RANKS} ranks, CPU time", many[0], {"one rank": one[0]}, 2)
    against_peers(f"resolvers of {RANKS} ranks, memory", many[1], {"one rank": one[1]}, 2, "B")


def measure() -> None:
    measure_latency()
    measure_resolving()
