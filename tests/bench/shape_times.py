"""The capstones beside their peers, at sizes that are drawn by chance."""

import argparse
import json
import re
from pathlib import Path
from random import Random

import solution_times as times
from measuring import ROOT, ask

LARGEST_FILTER = 5
LEAST_SHARE = 0.25  # of the largest size that the lesson allows


def draw_sizes(lesson: str, turn: int, random: Random) -> dict[str, dict[str, int]]:
    """Narrower promises, which cut the largest case down. Filters take each size in turn."""
    sizes = {}
    for name, promised in re.findall(r"<= (\w+) <= ([\d,]*\d)", lesson):
        most = int(promised.replace(",", ""))
        if most <= LARGEST_FILTER:
            sizes[name] = dict.fromkeys(("min", "max"), most - turn % most)
        else:
            sizes[name] = {"max": round(most * random.uniform(LEAST_SHARE, 1))}
    return sizes


def narrowed_course(exercise: str, sizes: dict[str, dict[str, int]]) -> Path:
    folder = Path("../narrowed")
    if not folder.exists():
        folder.mkdir()
        for name in ("exercises", "solutions", "peers"):
            (folder / name).symlink_to(ROOT / name)
    chapters = times.chapters()
    for entry in (entry for chapter in chapters for entry in chapter["exercises"]):
        if entry["id"] == exercise:
            entry["sizes"] = sizes
    (folder / "course.json").write_text(json.dumps({"format": 1, "chapters": chapters}))
    return folder


def shapes(options: argparse.Namespace) -> None:
    if not options.on_gpu:
        print("The shapes need a GPU.")
        return
    print(f"| Capstone | Size, from seed {options.seed} | Peer | Speed | Of a copy |")
    print("|---|---|---|---|---|")
    for exercise in times.capstone_ids():
        if not exercise.startswith(tuple(options.names)):
            continue
        lesson = (ROOT / "exercises" / exercise.split("-")[0] / f"{exercise}.md").read_text()
        random = Random(f"{options.seed} {exercise}")
        for turn in range(options.repeats):
            course = narrowed_course(exercise, draw_sizes(lesson, turn, random))
            result = ask("check", exercise, "--solution", "--course", str(course))["results"][0]
            if result["verdict"] != "pass":
                raise SystemExit(f"{exercise} did not pass:\n{json.dumps(result, indent=2)}")
            for speedup in (result["speedup"], *result["other_speedups"]):
                timing = times.Timing.of(speedup)
                cells = [exercise, timing.case, timing.peer, timing.speed(), timing.share_cell()]
                print(f"| {' | '.join(cells)} |", flush=True)
