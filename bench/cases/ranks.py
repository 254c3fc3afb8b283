"""A report over 10,000 and 100,000 ranks, whose profiles are variations on those of LAMMPS."""

from pathlib import Path

import inputs
from harness import (BUILD, HOTLINE, PROGRAMS, ROOT, Command, against_limit, against_peers, build,
                     medians, note, run, timed)

MPIRUN: Command = ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe"]


def generate(count: int) -> str:
    """Makes a result folder of raw profiles."""
    folder = Path(f"ranks-{count}")
    folder.mkdir()
    run(["./many_ranks", folder, count, *sorted(Path("real").glob("*.hotline"))])
    return str(folder)


def measure() -> None:
    build(PROGRAMS / "many_ranks.c", "-D_GNU_SOURCE", f"-I{ROOT}/lib",
          BUILD / "command/libcommand.a", "-liberty")
    run([HOTLINE, "run", "-o", "real", *MPIRUN, "-n", 4, *inputs.lammps(400)])

    job = generate(10_000)
    run([HOTLINE, "merge", job, "-o", "merged.hotline"])
    note("10,000 ranks, merged", Path("merged.hotline").stat().st_size, "B")
    seconds = medians({
        "cat": timed(["sh", "-c", f"cat {job}/*.hotline >/dev/null"]),
        "summary": timed([HOTLINE, "report", job]),
        "by line": timed([HOTLINE, "report", job, "--by", "line"]),
        "from the merged file": timed([HOTLINE, "report", "merged.hotline"])})
    cat = seconds.pop("cat")
    for name, figure in seconds.items():
        against_peers(f"10,000 ranks, {name}", figure, {"cat": cat}, 3)
    against_limit("10,000 ranks, memory", run([HOTLINE, "report", job]).peak_bytes, 500e6, "B")

    larger = generate(100_000)
    seconds = medians({"cat": timed(["sh", "-c", f"find {larger} -type f | xargs cat >/dev/null"]),
                       "10,000": timed([HOTLINE, "report", job]),
                       "100,000": timed([HOTLINE, "report", larger])}, rounds=3)
    note("100,000 ranks, cat", seconds.pop("cat"), "s")
    against_peers("100,000 ranks, summary", seconds.pop("100,000"), seconds, 11)
