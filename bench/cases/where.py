"""Where 16 hung ranks are, and what the library costs a program that is not sampled."""

import os
import subprocess
import time
from pathlib import Path

from harness import (HOTLINE, LIBRARY, PROGRAMS, TEST_PROGRAMS, Environment, against_limit,
                     against_peers, build, medians, run)

RANKS = 16
WATCH_S = 1.0
LOADED = {"LD_PRELOAD": str(LIBRARY)}


def watching_overhead(launcher: int) -> float:
    usage = run([HOTLINE, "where", "--watch", str(WATCH_S), launcher])
    if f"Rank {RANKS // 2} is the likely culprit" not in usage.output:
        raise RuntimeError(f"the verdict is wrong:\n{usage.output}")
    return usage.wall_s - WATCH_S


def eu_stack_on_each_rank(launcher: int) -> float:
    ranks = run(["pgrep", "--parent", launcher]).output.split()
    return sum(run(["eu-stack", "--source", "--pid", rank]).wall_s for rank in ranks)


def compare_on_hung_job() -> None:
    program = build(TEST_PROGRAMS / "hang.c", compiler="mpicc.openmpi")
    log = Path("hang.log")
    with log.open("w") as out, subprocess.Popen(
            ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "-n", str(RANKS), program],
            env={**os.environ, **LOADED}, stdin=subprocess.DEVNULL, stdout=out) as job:
        try:
            while "step 2" not in log.read_text() and job.poll() is None:
                time.sleep(0.1)
            seconds = medians({"hotline": lambda: watching_overhead(job.pid),
                               "eu-stack": lambda: eu_stack_on_each_rank(job.pid)}, rounds=3)
        finally:
            job.terminate()
    against_peers(f"where on {RANKS} ranks, less its watching time", seconds.pop("hotline"),
                  seconds, 0.5)


def compare_without_sampling() -> None:
    program = build(PROGRAMS / "stolen_time.c", "-pthread")

    def stolen_percent(env: Environment) -> float:
        return float(run([program], env).output) / 1e4

    # Noise only ever adds, and is far above the limit, so the quietest rounds are compared.
    none, loaded = zip(*((stolen_percent(None), stolen_percent(LOADED)) for _ in range(12)))
    against_limit("time taken from a program, sampling off", min(loaded) - min(none), 0.02, "%")


def measure() -> None:
    compare_on_hung_job()
    compare_without_sampling()
