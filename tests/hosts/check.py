#!/usr/bin/env python3
"""Runs awkward but legal programs under hotline, judges both, and prints TAP.

A host describes itself in its first lines:
  build:  a shell command that turns $SRC into $OUT
  exit:   the status that a shell must see; the output must be "ok"
  hot:    functions that must each hold a tenth of the hits in the pc_hits*.txt files
  says:   what hotline may write to stderr, as a regular expression; by default, nothing
  not:    a mode that does not apply, or "emulated", and the reason
"""

import argparse
import collections
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Optional

HOSTS = Path(__file__).resolve().parent
ROOT = HOSTS.parent.parent
BUILD = Path(os.environ.get("HOTLINE_TEST_BUILD", ROOT / "build")).resolve()
PRELOAD = {"LD_PRELOAD": f"{BUILD}/lib/libhotline.so"}
LINK = f"-L{BUILD}/lib $(cat {ROOT}/serial.flag)"

# For each mode, the flags to link with and the variables to run with.
MODES: dict[str, tuple[str, dict[str, str]]] = {
    "preloaded": ("", PRELOAD),
    "linked": (LINK, {}),
    "static": (f"-static {LINK}", {}),
    "wall": ("", {**PRELOAD, "HOTLINE_WALL": "1"}),
    "memory": ("", {**PRELOAD, "HOTLINE_STORAGE": "memory"}),
    "both": (LINK, PRELOAD),
    "native": ("", {}),  # tests the host itself
}
ROW = re.compile(r"^0x[0-9a-f]+: *(\d+) +.*?: *\d+: *(.*)$", re.M)
ADVICE = re.compile(r"^.*no debug info.*\n", re.M | re.I)
UNRESOLVED = re.compile(r"^.* get them with: hotline resolve .*\n", re.M)
MIN_SHARE = 0.10
TIME_LIMIT_S = 60


class Failure(Exception):
    pass


def resolve_all(folder: Path) -> None:
    """qemu-user refuses the kind of clone that starts the command, so it is done afterwards."""
    for profile in folder.glob("pc_hits*.hotline"):
        subprocess.run(["hotline", "resolve", profile], capture_output=True)


class Host:
    def __init__(self, source: Path, options: argparse.Namespace) -> None:
        self.source = source
        self.options = options
        self.lines = re.findall(r"^(?://|!) (\w+): (.*)$", source.read_text(), re.M)
        self.spec = dict(self.lines)

    def applies_to(self, mode: str) -> bool:
        excluded = {value.split()[0] for key, value in self.lines if key == "not"}
        return mode not in excluded and not (self.options.emulator and "emulated" in excluded)

    def build(self, program: Path, flags: str) -> None:
        command = re.sub(r"-o \$OUT(?= |$)", lambda out: f"{out[0]} {flags}", self.spec["build"])
        command = re.sub(r"\b(gcc|g\+\+|gfortran|objcopy) ", rf"{self.options.cross}\1 ", command)
        names = {"SRC": str(self.source), "OUT": str(program), "CPATH": f"{ROOT}/tests/programs"}
        result = subprocess.run(command, shell=True, cwd=program.parent, text=True,
                                env={**os.environ, **names}, capture_output=True)
        if result.returncode:
            raise Failure(f"it does not build:\n{result.stderr}")

    def run(self, program: Path, variables: dict[str, str]) -> tuple[int, str, str]:
        settings = [f"{name}={value}" for name, value in {"ENABLE_PROF": "1", **variables}.items()]
        command = ["env", *settings]
        if self.options.emulator:
            command = shlex.split(self.options.emulator) + ["-E", ",".join(settings)]
        with subprocess.Popen([*command, program], cwd=program.parent, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, errors="replace",
                              start_new_session=True) as process:
            try:
                output, messages = process.communicate(timeout=self.options.time_limit)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise Failure("harmed: it hangs") from None
        code = process.returncode
        return 128 - code if code < 0 else code, output, messages

    def judge_profile(self, folder: Path) -> None:
        hits: collections.Counter[str] = collections.Counter()
        for text in folder.glob("pc_hits*.txt"):
            for count, function in ROW.findall(text.read_text(errors="replace")):
                hits[function] += int(count)
        for hot in self.spec["hot"].split():
            own = sum(count for function, count in hits.items() if hot in function)
            if own == 0 or own < MIN_SHARE * sum(hits.values()):
                raise Failure(f"missed {hot}; the hits are {hits.most_common(6)}")

    def judge(self, mode: str, folder: Path) -> None:
        flags, variables = MODES[mode]
        program = folder / self.source.stem
        self.build(program, flags)
        status, output, messages = self.run(program, variables)
        if (status, output) != (int(self.spec["exit"]), "ok\n"):
            raise Failure(f"harmed: status {status}, output {output[:200]!r}\n{messages[:1000]}")
        if mode == "native":
            return
        if self.options.emulator:
            resolve_all(folder)
            messages = UNRESOLVED.sub("", messages)
        self.judge_profile(folder)
        messages = ADVICE.sub("", messages)
        if messages and not re.search(self.spec.get("says", r"\A\Z"), messages):
            raise Failure(f"noisy: {messages[:1000]}")

    def problem(self, mode: str) -> Optional[str]:
        with tempfile.TemporaryDirectory() as folder:
            try:
                self.judge(mode, Path(folder))
            except Failure as failure:
                return str(failure)
        return None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="HOST", help="default: all")
    parser.add_argument("--modes", default="preloaded,linked,static,wall",
                        help=f"some of {','.join(MODES)}")
    parser.add_argument("--cross", default="", metavar="PREFIX", help="of the compilers' names")
    parser.add_argument("--emulator", metavar="COMMAND", help="a qemu-user command line")
    parser.add_argument("--time-limit", type=float, default=TIME_LIMIT_S, metavar="SECONDS")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    sources = {path.stem: path for path in HOSTS.iterdir() if path.suffix in (".c", ".cpp", ".f90")}
    hosts = [Host(sources[Path(name).stem], options) for name in options.names or sorted(sources)]
    runs = [(host, mode) for host in hosts for mode in options.modes.split(",")
            if host.applies_to(mode)]
    failed = False

    print(f"1..{len(runs)}")
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(XDG_CACHE_HOME=cache, PATH=f"{BUILD}/bin:{os.environ['PATH']}")
        for number, (host, mode) in enumerate(runs, 1):
            problem = host.problem(mode)
            failed |= bool(problem)
            print(f"{'not ok' if problem else 'ok'} {number} {host.source.stem}, {mode}")
            print("".join(f"# {line}\n" for line in (problem or "").splitlines()), end="", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
