"""Creating and joining a thread."""

from harness import PRELOADED, TEST_PROGRAMS, Command, against_peers, build, medians, run


def compare(label: str, command: Command) -> None:
    figures = medians({"hotline": lambda: float(run(command, PRELOADED).output.split()[0]),
                       "native": lambda: float(run(command).output.split()[0])}, rounds=7)
    against_peers(label, figures.pop("hotline"), figures, 1.25)


def measure() -> None:
    program = build(TEST_PROGRAMS / "thread_crowd.c", "-pthread")
    compare("one at a time", [program, 1, 10_000, 0])
    compare("1,000 at a time", [program, 1000, 5, 0])
