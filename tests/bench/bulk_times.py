"""Grading a class, beside a loop that builds each file with a test `main` and runs it."""

import argparse
import csv
import os
import subprocess
import sys
import time
from pathlib import Path

from measuring import NVCC, Cost, children_cpu, new_answer, timed

# The least that tests a file: inputs of ones, one call, and one element of the output compared.
TEST_MAIN = """
int main() {
  float *x, *y, *z;
  for (float** p : {&x, &y, &z}) {
    if (cudaMallocManaged(p, 4096 * sizeof(float)) != cudaSuccess) return NO_GPU;
    for (int i = 0; i < 4096; ++i) (*p)[i] = 1;
  }
  CALL;
  return cudaDeviceSynchronize() != cudaSuccess || !(RIGHT);
}
"""
BULK = {
    "ch02-vector-add": ("solve(x, y, z, 4096)", "z[4095] == 2"),
    "ch05-tiled-matmul": ("solve(x, y, z, 64, 64, 64)", "z[4095] == 64"),
    "ch09-histogram": ("solve((unsigned char*)x, (unsigned*)z, 4)", "*(unsigned*)z <= 4"),
    "ch10-reduction": ("solve(x, z, 4096)", "z[0] == 4096"),
}


def time_grade() -> tuple[Cost, str]:
    """Also gives the most memory that pmpp's own process held."""
    cpu, start = children_cpu(), time.perf_counter()
    kilobytes = {"RssAnon:": 0, "RssShmem:": 0}
    command = ["pmpp", "grade", "class", "--out", "results"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as grade:
        while grade.poll() is None:
            for line in Path(f"/proc/{grade.pid}/status").read_text().splitlines():
                name, *values = line.split()
                if name in kilobytes:
                    kilobytes[name] = max(kilobytes[name], int(values[0]))
            time.sleep(0.05)
    cost = Cost(time.perf_counter() - start, children_cpu() - cpu)
    with open("results/grades.csv", encoding="utf-8-sig") as grades:
        rows = list(csv.DictReader(grades))
    if not all(float(row[name] or 0) > 0 for row in rows for name in BULK if name in row):
        sys.exit("pmpp grade did not pass every file.")
    own, shared = (value >> 10 for value in kilobytes.values())
    return cost, f"{own} MB of its own and {shared} MB of shared cases"


def time_loop(tests: list[str], jobs: int, most: int) -> Cost:
    """Of all tests, scaled up from the first `most`."""
    one = '"$0" -O3 -std=c++17 "$1.cu" -o "$1" && "./$1" && rm "$1"'
    chosen = tests[:most]
    loop = ["xargs", "-n1", f"-P{jobs}", "sh", "-c", one, NVCC]
    cost = timed(*loop, input="\n".join(chosen).encode())
    return Cost(*(seconds * len(tests) / len(chosen) for seconds in cost))


def bulk(options: argparse.Namespace) -> None:
    exercises = [name for name in BULK if name.startswith(tuple(options.names))]
    tests = []
    for student in range(options.students):
        folder = Path("class", f"student{student}")
        folder.mkdir(parents=True)
        for exercise in exercises:
            call, right = BULK[exercise]
            answer = new_answer(exercise)
            (folder / f"{exercise}.cu").write_text(answer)
            main = TEST_MAIN.replace("CALL", call).replace("RIGHT", right)
            tests.append(f"{student}-{exercise}")
            Path(tests[-1] + ".cu").write_text(
                "#include <initializer_list>\n"
                + answer
                + main.replace("NO_GPU", str(int(options.on_gpu)))
            )
    grade, memory = time_grade()
    print(f"| {options.students} students x {len(exercises)} | s | CPU s | pmpp's speedup |")
    print("|---|---|---|---|")
    print(f"| `pmpp grade`, with {memory} | {grade.wall:.1f} | {grade.cpu:.1f} | |", flush=True)
    for jobs in (1, len(os.sched_getaffinity(0))):
        most = jobs * (options.loop_rounds or len(tests))
        cost = time_loop(tests, jobs, most)
        row = f"the loop, {jobs} at once" + (f", scaled from {most} files" * (most < len(tests)))
        speedup = cost.wall / grade.wall
        print(f"| {row} | {cost.wall:.1f} | {cost.cpu:.1f} | {speedup:.2f} |", flush=True)
    if not options.on_gpu:
        print("\nWithout a GPU, the loop's programs end at their first CUDA call and test nothing.")
