"""What the parts of tests/bench/speed share."""

import json
import os
import resource
import subprocess
import time
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
NVCC = os.environ.get("PMPP_NVCC", "nvcc")


class Cost(NamedTuple):
    wall: float
    cpu: float = float("nan")


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(*command: Any, **options: Any) -> Cost:
    cpu, start = children_cpu(), time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, **options)
    return Cost(time.perf_counter() - start, children_cpu() - cpu)


def typical(costs: list[Cost]) -> Cost:
    return Cost(median(cost.wall for cost in costs), median(cost.cpu for cost in costs))


def ask(*arguments: str) -> Any:
    done = subprocess.run(["pmpp", *arguments, "--json"], stdout=subprocess.PIPE, check=False)
    return json.loads(done.stdout)


def new_answer(exercise: str) -> str:
    """The solution, with code that no cache has seen."""
    solution = ROOT / "solutions" / exercise.split("-")[0] / f"{exercise}.cu"
    return solution.read_text() + f"long long edit_number() {{ return {time.time_ns()}; }}\n"
