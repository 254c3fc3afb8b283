#!/usr/bin/env python3
"""usage: kill_at_random.py COUNT LIBRARY COMMAND...

Kills a profiled command, with the processes that it started, at COUNT moments between its launch
and its end, and checks the files that each kill leaves.
"""

import collections
import contextlib
import ctypes
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


def check_text(text: str) -> None:
    promised = re.match(r"# hotline .*?, (\d+) hits", text)
    rows = sum(int(hits) for hits in re.findall(r"^0x\w+: *(\d+)", text, re.M))
    assert promised and int(promised[1]) == rows and text.endswith("\n"), f"half a text: {text}"


def check_folder(folder: Path) -> str:
    """Returns how far the run got."""
    profile, text = folder / "pc_hits_0.hotline", folder / "pc_hits_0.txt"
    stage = "nothing"
    if profile.exists():
        hits = subprocess.run(["hotline", "hits", folder], text=True, capture_output=True)
        assert hits.returncode == 0, hits.stderr
        check_text(hits.stdout)
        stage = "a profile"
    if text.exists():
        assert profile.exists(), "a text without a profile"
        check_text(text.read_text())
        stage = "a text"
    return stage


def children() -> list[int]:
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError), open(f"/proc/{pid}/stat", "rb") as status:
            if int(status.read().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(pid))
    return found


def kill_orphans() -> None:
    """The resolver has a session of its own, but a batch system would kill it too."""
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for pid in children():
                    os.kill(pid, signal.SIGKILL)
                os.wait()


def kill_after(seconds: float, library: str, command: list[str]) -> str:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, start_new_session=True,
                              env={**os.environ, "ENABLE_PROF": "1", "LD_PRELOAD": library}) as process:
            time.sleep(seconds)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        kill_orphans()
        assert process.returncode in (0, -signal.SIGKILL), f"status {process.returncode}"
        stage = check_folder(Path(folder))
        assert process.returncode or stage == "a text", f"a whole run left {stage}"
        return stage


def main(count: int, library: str, command: list[str]) -> None:
    stages: collections.Counter[str] = collections.Counter()
    lifetime_s = 0.02
    random.seed(1)
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    for _ in range(count):
        # Start-up is short, so squaring gives it a fair share of the kills.
        stage = kill_after(lifetime_s * random.random() ** 2, library, command)
        stages[stage] += 1
        # Settles where a tenth of the runs get to their text, however fast the machine is.
        lifetime_s *= 0.91 if stage == "a text" else 1.01
    print(dict(stages))
    assert stages["a text"] and stages["nothing"], "the kills missed a part of the run"


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2], sys.argv[3:])
