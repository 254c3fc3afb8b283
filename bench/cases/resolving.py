"""The resolver's cost when 32 ranks end together on one node, against that of one rank."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import inputs
from harness import HOTLINE, PRELOADED, against_peers, medians, run

RANKS = 32


def record(folder: str, ranks: int) -> list[Path]:
    """Raw profiles of CPython, each from a run of its own."""
    for rank in range(ranks):
        run(inputs.cpython(0.3), {
            **PRELOADED, "HOTLINE_SUPERVISED": "1", "HOTLINE_RUN": "0123456789abcdef",
            "PMI_RANK": str(rank), "PMI_SIZE": str(RANKS), "ENABLED_PROC": "ALL",
            "OUT_PATTERN": f"{folder}/pc_hits_%d.txt"})
    return sorted(Path(folder).resolve().glob("*.hotline"))


def start_resolvers(profiles: list[Path]) -> list[subprocess.Popen[bytes]]:
    """As the ranks would at their exit, with a cold cache."""
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
    copies = [shutil.copy(profile, profile.with_suffix(".copy")) for profile in profiles]
    return [subprocess.Popen([HOTLINE, "resolve", "--text", f"{copy}.txt", "--pid", str(os.getpid()),
                              copy]) for copy in copies]


def cpu_seconds(profiles: list[Path]) -> float:
    usages = [os.wait4(process.pid, 0)[2] for process in start_resolvers(profiles)]
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def memory_of(pid: int) -> int:
    """Of a process and its children, with shared pages counted once."""
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        words = Path(f"/proc/{pid}/smaps_rollup").read_text().split()
        own = int(words[words.index("Pss:") + 1]) * 1024
    except (OSError, ValueError):
        return 0
    return own + sum(memory_of(int(child)) for child in children)


def peak_bytes(profiles: list[Path]) -> float:
    processes, peak = start_resolvers(profiles), 0
    while processes := [process for process in processes if process.poll() is None]:
        peak = max(peak, sum(memory_of(process.pid) for process in processes))
        time.sleep(0.002)
    return peak


def measure() -> None:
    profiles = record("job", RANKS)
    for name, figure, unit in [("CPU time", cpu_seconds, "s"), ("memory", peak_bytes, "B")]:
        figures = medians({"all": lambda: figure(profiles), "one rank": lambda: figure(profiles[:1])},
                          rounds=3)
        against_peers(f"{RANKS} ranks, {name}", figures.pop("all"), figures, 2, unit)
