"""Resident memory added to the program."""

import re
from typing import Callable

import inputs
from harness import PRELOADED, TEST_PROGRAMS, Command, against_limit, build, medians, run


def compare(label: str, command: Command, threads: int, peak: Callable[[str], float]) -> None:
    figures = medians({"hotline": lambda: peak(run(command, PRELOADED).output),
                       "native": lambda: peak(run(command).output)}, rounds=1)
    against_limit(label, figures["hotline"] - figures["native"], 2e6 + 128e3 * threads, "B")


def measure() -> None:
    crowd = build(TEST_PROGRAMS / "thread_crowd.c", "-pthread")
    compare("CPython, 5 s", inputs.cpython(5), 1,
            lambda output: 1024 * int(re.findall(r"VmHWM:\s*(\d+)", output)[0]))
    for label, threads, rounds, work_ms in [("one busy thread", 1, 1, 1000),
                                            ("1,000 busy threads", 1000, 1, 5),
                                            ("100,000 threads, one at a time", 1, 100_000, 0)]:
        compare(label, [crowd, threads, rounds, work_ms], threads + 1,
                lambda output: int(output.split()[1]))
