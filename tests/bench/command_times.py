"""The other commands, each with little and with much to do."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from measuring import ROOT, Cost, ask, new_answer, timed, typical

SAXPY = """
__global__ void scale(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 2 * x[i] + 1;
}
int main(int, char** words) {
  int n = atoi(words[1]);
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemset(x, 0, n * sizeof(float));
  scale<<<(n + 255) / 256, 256>>>(x, n);
  return cudaFree(x);
}
"""

# The small one runs in a new workspace, and the large one where every exercise has an answer.
# NEW stands for a path that is not there yet.
COMMANDS = [
    ("", ""),
    ("list", "list"),
    ("progress", "progress"),
    ("hint ch01-hello", "hint ch20-attention"),
    ("show ch01-hello", "show ch20-attention"),
    ("solution ch01-hello --yes", "solution ch20-attention --yes"),
    ("init NEW", "init"),
    ("amdahl --parallel 0.9 --speedup 10", "amdahl ch15-matmul"),
    ("profile ch02-vector-add --solution", "profile ch15-matmul"),
    ("report ch02-vector-add --out NEW", "report ch15 --out NEW"),
    ("run ../saxpy.cu -- 1000", "run ../saxpy.cu -- 4000000"),
    ("doctor", "doctor"),
    ("grade ../10 --out NEW --dry-run", "grade ../3000 --out NEW --dry-run"),
    ("course verify ch02-vector-add", "course verify ch15"),
    ("course package ch02 --out NEW", "course package --out NEW"),
]


def set_up() -> None:
    os.chdir("..")  # out of the workspace
    Path("saxpy.cu").write_text(SAXPY)
    for students in (10, 3000):
        for student in range(students):
            folder = Path(str(students), f"student{student}")
            folder.mkdir(parents=True)
            (folder / "ch02-vector-add.cu").write_text(new_answer("ch02-vector-add"))
    timed("pmpp", "init", "small")
    timed("pmpp", "init", "large")
    for exercise in ask("list")["exercises"]:
        name = Path(exercise["id"].split("-")[0], exercise["id"] + ".cu")
        shutil.copy(ROOT / "solutions" / name, "large/exercises" / name)


def milliseconds(command: str, workspace: str, repeats: int) -> str:
    costs: list[Cost] = []
    while len(costs) <= repeats:
        with tempfile.TemporaryDirectory() as scratch:
            words = command.replace("NEW", f"{scratch}/new").split()
            costs.append(timed("pmpp", *words, cwd=workspace))
    return f"{1000 * typical(costs[1:]).wall:,.0f}"  # the first fills the cache


def commands(options: argparse.Namespace) -> None:
    set_up()
    print("| Small | ms | Large | ms |\n|---|---|---|---|")
    for pair in COMMANDS:
        cells = [
            f"`{command.replace('../', '') or 'pmpp'}` | {milliseconds(command, workspace, options.repeats)}"
            for command, workspace in zip(pair, ("small", "large"), strict=True)
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
