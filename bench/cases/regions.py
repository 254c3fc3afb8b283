"""A region's begin and end"""

from harness import PRELOADED, PROGRAMS, against_peers, build, medians, run


def measure() -> None:
    program = build(PROGRAMS / "region_calls.c")
    seconds = medians({"sampling": lambda: float(run([program, "regions"], PRELOADED).output),
                       "absent": lambda: float(run([program, "regions"]).output),
                       "clock": lambda: float(run([program, "clocks"]).output),
                       "call": lambda: float(run([program, "calls"]).output)})
    against_peers("while sampling", seconds["sampling"], {"clock_gettime": seconds["clock"]}, 3)
    against_peers("without the library", seconds["absent"], {"an empty call": seconds["call"]}, 1.2)
