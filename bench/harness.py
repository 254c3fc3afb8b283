"""What the cases in bench/cases/ share: running programs, taking medians, judging figures."""

import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Mapping, Optional, Sequence, Union

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("HOTLINE_TEST_BUILD", ROOT / "build"))
HOTLINE = BUILD / "bin/hotline"
LIBRARY = BUILD / "lib/libhotline.so"
PROGRAMS = ROOT / "bench/programs"
TEST_PROGRAMS = ROOT / "tests/programs"
PRELOADED = {"ENABLE_PROF": "1", "LD_PRELOAD": str(LIBRARY)}

Word = Union[str, int, Path]
Command = Sequence[Word]
Environment = Optional[Mapping[str, str]]

verdicts: list[bool] = []


@dataclass
class Usage:
    """What a command took, its children included."""

    wall_s: float
    cpu_s: float
    peak_bytes: int  # never below this Python's own peak, which a child inherits
    output: str


def run(command: Command, env: Environment = None, stdin: str = os.devnull) -> Usage:
    """Runs a command with ENV added to the environment. Raises an error if it fails."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err, open(stdin) as source:
        start = time.perf_counter()
        process = subprocess.Popen(words, env={**os.environ, **(env or {})},
                                   stdin=source, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode:
            raise RuntimeError(f"{' '.join(words)}: status {process.returncode}\n"
                               + err.read().decode(errors="replace")[-2000:])
        return Usage(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024,
                     out.read().decode(errors="replace"))


def build(source: Path, *flags: Word, compiler: str = "gcc", name: str = "") -> Path:
    """Compiles one file into the case's folder, and returns the program."""
    program = Path(name or source.stem).resolve()
    run([compiler, "-O2", "-g", f"-I{ROOT}/include", f"-I{TEST_PROGRAMS}", source, *flags,
         "-o", program])
    return program


def timed(command: Command, env: Environment = None) -> Callable[[], float]:
    """A contender whose figure is the command's wall time."""
    return lambda: run(command, env).wall_s


def interleaved(contenders: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, list[float]]:
    """Runs the contenders in turn, round after round, so that drift affects them all alike."""
    figures: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            figures[name].append(contender())
    return figures


def medians(contenders: Mapping[str, Callable[[], float]], rounds: int = 5) -> dict[str, float]:
    return {name: statistics.median(values) for name, values in interleaved(contenders, rounds).items()}


def show(value: float, unit: str) -> str:
    """Seconds ("s") and bytes ("B") get a prefix; any other unit is printed as it is."""
    scales = {"s": [(1.0, "s"), (1e-3, "ms"), (1e-6, "us"), (1e-9, "ns")],
              "B": [(1e9, "GB"), (1e6, "MB"), (1e3, "KB"), (1.0, "B")]}.get(unit, [(1.0, unit)])
    scale, name = next((entry for entry in scales if abs(value) >= entry[0]), scales[-1])
    return f"{value / scale:.{0 if abs(value) >= 100 * scale else 2}f} {name}".rstrip()


def note(label: str, value: float, unit: str, remark: str = "") -> None:
    """Prints a figure that has no target."""
    print(f"  {label:<48} {show(value, unit):>10}  {remark}".rstrip(), flush=True)


def judge(label: str, value: float, unit: str, met: bool, remark: str) -> None:
    verdicts.append(met)
    note(label, value, unit, f"{'met   ' if met else 'MISSED'}  {remark}")


def against_limit(label: str, value: float, limit: float, unit: str) -> None:
    """Judges a figure against the most that it may be."""
    judge(label, value, unit, value <= limit, f"at most {show(limit, unit)}")


def against_peers(label: str, value: float, peers: Mapping[str, float], target: float,
                  unit: str = "s") -> None:
    """Judges a figure that may be at most TARGET times the lowest of the peers'."""
    best = min(peers.values())
    ratio = f"{value / best:.2f}" if best > 0 else "lost in noise"
    others = ", ".join(f"{name} {show(figure, unit)}" for name, figure in peers.items())
    judge(label, value, unit, best > 0 and value <= target * best,
          f"ratio {ratio}, at most {target:.2f}  ({others})")
