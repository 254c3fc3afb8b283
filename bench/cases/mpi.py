"""MPI jobs: the cost to a message, and the cost of resolving when many ranks end together."""

import os
import subprocess
import time
from pathlib import Path

from harness import (HOTLINE, PRELOADED, PROGRAMS, Command, against_peers, build, medians, run)

RANKS = 32


def latency(command: Command) -> float:
    return float(run(command).output)


def measure_latency() -> None:
    program = build(PROGRAMS / "ping_pong.c", compiler="mpicc.openmpi")
    job: Command = ["mpirun.openmpi", "-n", 2, "--bind-to", "hwthread", "--mca", "pml", "ob1", program]
    seconds = medians({"hotline": lambda: latency([HOTLINE, "run", *job]),
                       "native": lambda: latency(job)}, rounds=9)
    against_peers("ping-pong latency", seconds.pop("hotline"), seconds, target=1.01)
