#!/usr/bin/env python3
"""usage: bench/run.py [CASE...]

Runs the named cases of bench/cases/, or all of them, each in an empty folder with an empty cache.
"""

import importlib
import os
import sys
import tempfile
import time

import harness


def run_case(name: str) -> None:
    case = importlib.import_module(f"cases.{name}")
    title = (case.__doc__ or "").partition("\n")[0]
    print(f"{name}: {title}", flush=True)
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="hotline-bench-") as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        try:
            case.measure()
        except (RuntimeError, OSError) as error:
            print(f"  BROKEN: {error}")
            harness.verdicts.append(False)
        os.chdir(harness.ROOT)
    print(f"  ({time.monotonic() - start:.0f} s)\n", flush=True)


def main(chosen: list[str]) -> int:
    known = sorted(path.stem for path in (harness.ROOT / "bench/cases").glob("*.py"))
    if not set(chosen) <= set(known):
        print(f"{__doc__}Cases: {' '.join(known)}", file=sys.stderr)
        return 2
    os.environ.update(PATH=f"{harness.HOTLINE.parent}:{os.environ['PATH']}",
                      OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
                      OMPI_MCA_rmaps_base_oversubscribe="1")
    for name in chosen or known:
        run_case(name)
    print(f"{sum(harness.verdicts)} targets met, {harness.verdicts.count(False)} missed")
    return 0 if all(harness.verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
