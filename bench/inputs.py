"""Programs to profile. The large ones are generated on first use, and kept in the build folder."""

import tempfile
from pathlib import Path

from harness import BUILD, PROGRAMS, TEST_PROGRAMS, Command, build, run

FOLDER = BUILD / "bench"


def replicate(name: str, size: int, debug_flag: str) -> Path:
    """Links copies of one C++ unit, each under its own namespace, up to SIZE bytes of objects."""
    program = FOLDER / name
    if program.exists():
        return program
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        unit = build(PROGRAMS / "template_unit.cpp", "-c", "-std=c++23", debug_flag,
                     compiler="g++", name=f"{scratch}/unit.o").read_bytes()
        copies = [Path(scratch, f"{number}.o") for number in range(size // len(unit))]
        for number, copy in enumerate(copies):
            copy.write_bytes(unit.replace(b"unit_0000", b"unit_%04d" % number))
        run(["g++", "-O2", debug_flag, "-fuse-ld=lld", PROGRAMS / "template_main.cpp", *copies,
             "-o", f"{scratch}/program"])
        return Path(scratch, "program").rename(program)


def heavy_dwarf() -> Path:
    """A template-heavy C++ program with over 200 MB of DWARF."""
    return replicate("heavy_dwarf", 480_000_000, "-g")


def symbols_only() -> Path:
    """A 100 MB program with a symbol table and no debug information."""
    return replicate("symbols_only", 190_000_000, "-g0")


def cpython(seconds: float) -> Command:
    """Debian's debug build of CPython, which has DWARF."""
    return ["/usr/bin/python3-dbg", PROGRAMS / "interpreter.py", str(seconds)]


def lammps(steps: int) -> Command:
    """One rank of LAMMPS, at about 100 steps a second."""
    return ["/usr/bin/lmp", "-in", TEST_PROGRAMS / "in.melt", "-log", "none", "-var", "steps", steps]
