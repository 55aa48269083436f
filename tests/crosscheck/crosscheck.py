"""Compares the golden files, and every problem's small cases, with NumPy and SciPy.

usage: crosscheck.py PMPP [PROBLEM...]

problems/NAME.py has `expected(**inputs)`, which returns each output by name, computed without
pmpp's code. It may set TOLERANCE, relative to the output's largest value, for real outputs, and
SLACK for whole-number outputs that are rounded.
"""

import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def widened(array):
    if array.ndim == 0:
        return array.item()
    return array.astype(np.float64) if array.dtype.kind == "f" else array


def complaints(folder, problem):
    files = {path.name.removesuffix(".npy"): np.load(path) for path in folder.glob("*.npy")}
    stored = {n.removesuffix(".expected"): a for n, a in files.items() if n.endswith(".expected")}
    inputs = {n: widened(a) for n, a in files.items() if not n.endswith(".expected")}
    computed = problem["expected"](**inputs)
    if not stored or computed.keys() != stored.keys():
        yield f"{folder}: the outputs are {sorted(stored)}, not {sorted(computed)}"
        return
    for name, ours in stored.items():
        theirs = np.asarray(computed[name], dtype=np.float64).ravel()
        # An output such as a filter's counts only up to some length, and is zeros after it.
        theirs = np.pad(theirs, (0, ours.size - theirs.size))
        if ours.dtype.kind == "f":
            scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
            bound = problem.get("TOLERANCE", 1e-7) * scale
        else:
            bound = problem.get("SLACK", 0)
        if not np.allclose(ours.ravel(), theirs, rtol=0, atol=bound):
            yield f"{folder}: {name} differs by up to {np.abs(ours.ravel() - theirs).max()}"


def main():
    found = []
    with tempfile.TemporaryDirectory() as samples:
        command = [sys.argv[1], "course", "record", "--course", ROOT, "--samples", samples]
        subprocess.run(command, check=True)
        for name in sys.argv[2:] or sorted(path.name for path in Path(samples).iterdir()):
            problem = runpy.run_path(str(HERE / "problems" / f"{name.replace('-', '_')}.py"))
            folders = [ROOT / "data" / name, *sorted(Path(samples, name).iterdir())]
            for folder in folders:
                found += complaints(folder, problem)
            print(f"{name}: {len(folders)} cases compared")
    if found:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
