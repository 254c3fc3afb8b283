"""Each view of a profile, beside the perf command that shows the same."""

import inputs
from harness import HOTLINE, Command, against_peers, medians, run, timed
from peers import PERF_RECORD

FLAT: Command = ["--no-children", "--call-graph", "none", "--no-inline"]


def perf_report(*options: object) -> Command:
    return ["perf", "report", "--stdio", "--input", "before.data", *map(str, options)]


def views(function: str, symbol: str, finest: str) -> dict[str, tuple[Command, Command]]:
    """perf gets its fastest settings: it neither looks up inlined frames nor unwinds in vain."""
    return {
        "summary": (["report"], perf_report(*FLAT, "--sort", "dso,symbol")),
        "by function": (["report", "--by", "function"],
                        perf_report("--children", "--call-graph", "none", "--no-inline")),
        "by line": (["report", "--by", "line"], perf_report(*FLAT, "--sort", finest)),
        "by loop": (["report", "--by", "loop"], perf_report(*FLAT, "--sort", finest)),
        "by module": (["report", "--by", "module"], perf_report(*FLAT, "--sort", "dso")),
        "by thread": (["report", "--by", "thread"], perf_report(*FLAT, "--sort", "pid")),
        "tree": (["tree"], perf_report("--no-inline", "--call-graph", "graph,1,caller")),
        "bottom-up": (["tree", "--bottom-up"],
                      perf_report("--no-inline", "--no-children", "--call-graph", "graph,1,callee")),
        "callers": (["callers", function],
                    perf_report("--no-inline", "--call-graph", "graph,1,callee", "--symbols", symbol)),
        "diff": (["diff", "after"], ["perf", "diff", "after.data", "before.data"]),
    }


def compare(name: str, command: Command, function: str, symbol: str, finest: str) -> None:
    for run_name in ("before", "after"):
        run(["rm", "-rf", run_name])
        run([HOTLINE, "run", "-o", run_name, *command])
        run([*PERF_RECORD, "--output", f"{run_name}.data", *command])
    for view, (ours, theirs) in views(function, symbol, finest).items():
        seconds = medians({"hotline": timed([HOTLINE, *ours, "before"]), "perf": timed(theirs)},
                          rounds=3)
        against_peers(f"{name}, {view}", seconds.pop("hotline"), seconds, target=0.5)


def measure() -> None:
    compare("CPython", inputs.cpython(2), "_PyEval_EvalFrameDefault", "_PyEval_EvalFrameDefault",
            finest="srcline")
    # Without debug information there are no lines, and perf takes 20 s to find that out.
    compare("LAMMPS", inputs.lammps(200), "PairLJCut::compute", "LAMMPS_NS::PairLJCut::compute",
            finest="symbol")
