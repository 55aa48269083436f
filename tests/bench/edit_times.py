"""From an edit to its verdict, beside a plain nvcc build of the same file."""

import argparse
import os
import pty
import select
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from measuring import NVCC, Cost, ask, children_cpu, new_answer, timed, typical

PLAIN_BUILD = [NVCC, "-O3", "-std=c++17", "-shared", "-Xcompiler", "-fPIC"]
SECONDS_TO_EDIT = 1.5


def time_watch(exercise: str, file: Path, env: dict[str, str]) -> Cost:
    terminal, screen = pty.openpty()

    def wait_for(words: bytes) -> None:
        shown = b""
        while words not in shown:
            if not select.select([terminal], [], [], 300)[0] or b"FAIL" in shown:
                sys.exit(f"pmpp watch {exercise} did not show {words!r}:\n{shown.decode()}")
            shown += os.read(terminal, 1 << 16)

    with subprocess.Popen(
        ["pmpp", "watch", exercise], stdin=screen, stdout=screen, env=env
    ) as watch:
        os.close(screen)
        try:
            wait_for(b"q quit")
            time.sleep(SECONDS_TO_EDIT)
            start = time.perf_counter()
            file.write_text(new_answer(exercise))
            wait_for(b"PASS")
            return Cost(time.perf_counter() - start)
        finally:
            watch.terminate()
            os.close(terminal)


def time_report(exercise: str, env: dict[str, str]) -> tuple[Cost, Cost]:
    cpu, start = children_cpu(), time.perf_counter()
    with subprocess.Popen(["pmpp", "check", exercise], stdout=subprocess.PIPE, env=env) as check:
        last_line = max(time.perf_counter() for _ in check.stdout or [])
    if check.returncode != 0:
        raise subprocess.CalledProcessError(check.returncode, ["pmpp"])
    return Cost(last_line - start), Cost(time.perf_counter() - start, children_cpu() - cpu)


def time_exercise(exercise: str, file: Path, repeats: int) -> dict[str, Cost]:
    costs = defaultdict(list)
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"XDG_CACHE_HOME": cache}

        def check() -> Cost:
            return timed("pmpp", "check", exercise, env=env)

        file.write_text(new_answer(exercise))
        costs["first `check`, empty cache"].append(check())
        for _ in range(repeats):
            costs["T"].append(timed(*PLAIN_BUILD, file, "-o", "plain.so"))
            file.write_text(new_answer(exercise))
            report, whole = time_report(exercise, env)
            costs["`check` after an edit, to the end of the report"].append(report)
            costs["the same, until its workers have ended"].append(whole)
            costs["`check`, unchanged"].append(check())
            costs["`watch`, save to verdict"].append(time_watch(exercise, file, env))
    rows = {row: typical(samples) for row, samples in costs.items()}
    print(exercise, *(f"{cost.wall:.3f}" for cost in rows.values()), file=sys.stderr)
    return rows


def figure(value: float, scale: int = 1, digits: int = 2) -> str:
    return f"{scale * value:,.{digits}f}" if value >= 0 else ""


def edits(options: argparse.Namespace) -> None:
    measured = {}
    for exercise in ask("list")["exercises"]:
        name = exercise["id"]
        if not name.startswith(tuple(options.names)):
            continue
        try:
            measured[name] = time_exercise(name, Path(exercise["file"]), options.repeats)
        except subprocess.CalledProcessError as failure:
            print(f"Left out: {name}, since {failure.cmd[0]} gave status {failure.returncode}.")
    if not measured:
        sys.exit("No exercise was timed.")
    print(f"| Median of {len(measured)} | ms | In T | CPU ms | In T's CPU | Slowest, in T |")
    print("|---|---|---|---|---|---|")
    for row in next(iter(measured.values())):
        cost = typical([rows[row] for rows in measured.values()])
        ratios = {
            name: Cost(rows[row].wall / rows["T"].wall, rows[row].cpu / rows["T"].cpu)
            for name, rows in measured.items()
        }
        ratio, slowest = typical(list(ratios.values())), max(ratios, key=ratios.__getitem__)
        print(
            f"| {row} | {figure(cost.wall, 1000, 0)} | {figure(ratio.wall)} "
            f"| {figure(cost.cpu, 1000, 0)} | {figure(ratio.cpu)} "
            f"| {'' if row == 'T' else f'{ratios[slowest].wall:.2f}, {slowest}'} |"
        )
