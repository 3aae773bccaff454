#!/usr/bin/env python3
"""Builds simsh, runs it and a specialist in turns on each workload, and prints a table of their times.

The first run installs the specialists, about 1 GB. It needs Linux on x86-64 with AVX2, and go, micromamba, g++,
lua5.1 and luajit on the PATH. The exit status is 1 if a workload fails or gives a wrong checksum.
See docs/performance.md.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
PEERS = HERE / "peers"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "simsh-bench"
PACKAGES = (
    "python=3.12.15 numpy=2.5.4 scipy=1.18.1 matplotlib-base=3.11.2 rebound=5.0.1 jolt-physics=5.5.0 "
    "numba=0.68.0 libboost-headers=1.88.0"
).split()
# These must be as in the library's own build, which its lib/cmake/Jolt/JoltConfig.cmake records.
JOLT_FLAGS = (
    "-DNDEBUG -DJPH_SHARED_LIBRARY -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_OBJECT_STREAM "
    "-mavx2 -mbmi -mpopcnt -mlzcnt -mf16c"
).split()

Command = list[str | Path]


class Workload(NamedTuple):
    script: str  # with its flags
    peer: str
    driver: str  # with its arguments; empty for simsh itself with --no-compile
    check: float | None  # None for whatever the peer gives
    tolerance: float


WORKLOADS = {
    "force": Workload("force.lua", "simsh, interpreted", "", None, 0),
    "ode": Workload("ode.lua", "SciPy", "ode_scipy.py", 23.6, 0.4),
    "ode-c++": Workload("ode.lua", "Boost odeint", "ode_odeint.cpp", 23.6, 0.4),
    "stencil": Workload("stencil.lua", "Numba", "fields_numba.py stencil", 0.993786478, 1e-8),
    "pde": Workload("pde.lua", "Numba", "fields_numba.py pde", 567.00135, 1e-3),
    "boids": Workload("boids.lua", "LuaJIT", "boids.lua", 19.3804, 0.02),
    "flock": Workload("boids.lua --set rule=builtin", "LuaJIT", "boids.lua", 19.3804, 0.02),
    "nbody-direct": Workload("nbody.lua", "REBOUND", "nbody_rebound.py direct", 0.151095921, 2e-7),
    "nbody-tree": Workload("nbody.lua --set method=tree", "REBOUND", "nbody_rebound.py tree", 0.153447282, 1e-6),
    "gas": Workload("gas.lua", "Jolt", "rigid_jolt.cpp gas", 1, 1e-10),
    "pile": Workload("pile.lua", "Jolt", "rigid_jolt.cpp pile", 2.75, 0.15),
    "life": Workload("life.lua", "NumPy", "life_numpy.py", 35514, 0),
    "firstplot": Workload("firstplot.lua", "matplotlib", "firstplot_matplotlib.py", 1.962, 1e-9),
}
# Any Lua runs these. One that draws random numbers, or takes a power, differs a little between them.
TOLERANCES = {"montecarlo": 0.05, "vectors": 1e-9, "planets": 1e-6, "runge_kutta": 1e-9}
for path in sorted(HERE.glob("programs/*.lua")):
    WORKLOADS[path.stem] = Workload(f"programs/{path.name}", "Lua 5.1", "lua5.1", None, TOLERANCES.get(path.stem, 0))


class Failure(Exception):
    """Something that the user can read and act on."""


def run(command: Command, folder: Path) -> str:
    if shutil.which(command[0]) is None:
        raise Failure(f"{command[0]} is missing; install it, or put it on the PATH")
    settings = {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "1", "MPLBACKEND": "Agg"}
    result = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True)
    if result.returncode != 0:
        raise Failure(f"{Path(command[0]).name} ended with status {result.returncode}:\n{result.stderr.strip()}")
    return result.stdout


def libraries(scratch: Path) -> Path:
    """The folder of the pinned packages, which are installed unless they are there."""
    stamp = CACHE / "packages.txt"
    if not stamp.exists() or stamp.read_text().split() != PACKAGES:
        print(f"Installing the specialists in {CACHE}", file=sys.stderr)
        run(
            ["micromamba", "create", "-qy", "-p", CACHE, "--override-channels", "-c", "conda-forge", *PACKAGES], scratch
        )
        run([CACHE / "bin/python", "-c", "import matplotlib.pyplot"], scratch)  # so that its font cache is not timed
        stamp.write_text("\n".join(PACKAGES))
    return CACHE


def driver_command(driver: str, threads: int, scratch: Path) -> Command:
    name, *arguments = driver.split()
    source = PEERS / name
    if source.suffix == ".lua":
        return ["luajit", source, *arguments]
    home = libraries(scratch)
    if source.suffix == ".py":
        return [home / "bin/python", source, *arguments]
    program = scratch / source.stem
    if not program.exists():
        linking: Command = ["-pthread", "-L", home / "lib", f"-Wl,-rpath,{home / 'lib'}", "-lJolt"]
        jolt = [*JOLT_FLAGS, *linking] if "jolt" in name else []
        run(["g++", "-std=c++17", "-O2", "-I", home / "include", "-o", program, source, *jolt], scratch)
    return [program, *arguments, str(threads)]


def measure(command: Command, scratch: Path) -> tuple[float, float]:
    """A driver's own stepping time, or the whole process's if it prints none, and its checksum."""
    start = time.perf_counter()
    output = run(command, scratch)
    seconds = time.perf_counter() - start
    fields = dict(re.findall(r"(\w+)=(\S+)", output))
    if "check" not in fields:
        raise Failure(f"{command[0]} printed no checksum")
    return float(fields.get("seconds", seconds)), float(fields["check"])


def compare(workload: Workload, simsh: Path, threads: int, rounds: int, scratch: Path) -> str:
    """The cells of a workload's row, after its name."""
    script, *flags = workload.script.split()
    ours: Command = [simsh, "run", HERE / script, "--threads", str(threads), *flags]
    theirs: Command = [*ours, "--no-compile"]
    if workload.driver.startswith("lua"):
        theirs = [workload.driver, HERE / script]
    elif workload.driver:
        theirs = driver_command(workload.driver, threads, scratch)
    times, peer_times, ratios = [], [], []
    for _ in range(rounds):
        (seconds, check), (peer_seconds, peer_check) = measure(ours, scratch), measure(theirs, scratch)
        expected = peer_check if workload.check is None else workload.check
        if not abs(check - expected) <= workload.tolerance:
            raise Failure(f"the checksum is {check}, but should be {expected} within {workload.tolerance}")
        times.append(seconds)
        peer_times.append(peer_seconds)
        ratios.append(peer_seconds / seconds)
    digits = 1 if median(ratios) >= 1 else 2
    ratio = f"{median(ratios):.{digits}f}× ({min(ratios):.{digits}f} to {max(ratios):.{digits}f})"
    return f"{median(times):.3g} s | {workload.peer} | {median(peer_times):.3g} s | {ratio}"


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=f"{', '.join(WORKLOADS)} (default all)")
    parser.add_argument("--threads", type=int, default=2, metavar="N", help="for simsh and Jolt (default 2)")
    parser.add_argument("--rounds", type=int, default=5, metavar="N", help="runs of each program (default 5)")
    parser.add_argument("--simsh", type=Path, metavar="FILE", help="a program to time instead of building one")
    parser.add_argument("--luajit", action="store_true", help="run the plain programs on LuaJIT, not Lua 5.1")
    arguments = parser.parse_args()
    for name in arguments.workloads:
        if name not in WORKLOADS:
            parser.error(f"there is no workload {name!r}; they are {', '.join(WORKLOADS)}")
    if min(arguments.threads, arguments.rounds) < 1:
        parser.error("--threads and --rounds must be 1 or more")
    return arguments


def main(scratch: Path) -> int:
    arguments, status = read_arguments(), 0
    simsh = (arguments.simsh or scratch / "simsh").resolve()
    if not arguments.simsh:
        run(["go", "build", "-o", simsh, "./cmd/simsh"], HERE.parent.parent)
    print("| Workload | simsh | Against | Its time | Ratio |\n|---|---|---|---|---|", flush=True)
    for name in arguments.workloads or WORKLOADS:
        workload = WORKLOADS[name]
        if arguments.luajit and workload.driver == "lua5.1":
            workload = workload._replace(peer="LuaJIT", driver="luajit", tolerance=max(workload.tolerance, 1e-9))
        try:
            cells = compare(workload, simsh, arguments.threads, arguments.rounds, scratch)
            print(f"| `{name}` | {cells} |", flush=True)
        except Failure as failure:
            print(f"{name}: {failure}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as temporary:
            sys.exit(main(Path(temporary)))
    except Failure as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit(130)
