"""The solutions' times, from pmpp or from saved reports, and the pages that show them."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TABLES_START = "<!-- tables start -->\n"
TABLES_END = "<!-- tables end -->\n"
ROUGH_SPREAD = 0.15  # as in pmpp's own warning


@dataclass(frozen=True)
class Timing:
    """One solution at one size, on one kind of data."""

    case: str
    gpu: str
    estimated: bool
    seconds: float
    spread: float
    gb_per_second: float
    gflop_per_second: float
    includes_copies: bool
    peer: str
    peer_seconds: float
    peer_ratio: float
    share_of_copy: float
    smaller: tuple["Timing", ...]  # the same data at the sizes below, if they were timed

    @classmethod
    def of(cls, speedup: dict[str, Any], smaller: Iterable[dict[str, Any]] = ()) -> "Timing":
        seconds = speedup["seconds"]
        peer = speedup["peer"] or {"name": "", "seconds": 0, "ratio": 0}
        return cls(
            case=speedup["case"],
            gpu=speedup["gpu"],
            estimated=speedup["estimated"],
            seconds=seconds["gpu"],
            spread=(seconds["gpu_high"] - seconds["gpu_low"]) / seconds["gpu"],
            gb_per_second=speedup["gb_per_second"],
            gflop_per_second=speedup["gflop_per_second"],
            includes_copies=seconds["in"] == seconds["out"] == 0,
            peer=peer["name"],
            peer_seconds=peer["seconds"],
            peer_ratio=peer["ratio"],
            share_of_copy=speedup["gb_per_second"] / speedup["gb_per_second_ceiling"],
            smaller=tuple(cls.of(one) for one in smaller),
        )

    def time_cell(self) -> str:
        is_rough = self.spread > ROUGH_SPREAD
        return milliseconds(self.seconds) + (f" (spread {self.spread:.0%})" if is_rough else "")

    def speed(self) -> str:
        return three_digits(1 / self.peer_ratio) if self.peer else "no peer"

    def share_cell(self) -> str:
        return f"{self.share_of_copy:.0%}"


Timings = dict[str, list[Timing]]  # by exercise


def chapters() -> list[dict[str, Any]]:
    course = json.loads((ROOT / "course.json").read_text())
    return [chapter for chapter in course["chapters"] if chapter.get("exercises")]


def exercise_ids() -> list[str]:
    return [exercise["id"] for chapter in chapters() for exercise in chapter["exercises"]]


def capstone_ids() -> list[str]:
    exercises = (exercise for chapter in chapters() for exercise in chapter["exercises"])
    return [exercise["id"] for exercise in exercises if "peer" in exercise]


def parse_report(text: str, source: str, estimated: bool) -> Timings:
    """The solutions' estimated or measured times in one document of `pmpp check --json`."""
    timings: Timings = {}
    try:
        for result in json.loads(text).get("results", []):
            if result["speedup"] and Path(result["file"]).parent.parent.name == "solutions":
                found = [Timing.of(result["speedup"], result.get("smaller_sizes", []))]
                found += [Timing.of(one) for one in result["other_speedups"]]
                if found[0].estimated == estimated:
                    timings[result["exercise"]] = found
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        sys.exit(f"{source} is not a report of `pmpp check --json`: {error!r}")
    return timings


def read_folder(folder: Path, estimated: bool) -> Timings:
    timings: Timings = {}
    for file in sorted(folder.glob("*.json")):
        # A check that was cut off leaves an empty file.
        if text := file.read_text().strip():
            timings |= parse_report(text, str(file), estimated)
    if not timings:
        sys.exit(f"{folder} holds no {'estimated' if estimated else 'measured'} time of a solution")
    return timings


def run_checks(pmpp: Path, exercises: Iterable[str], model: str | None = None) -> Timings:
    """Measures on the GPU, or estimates for `model`. One at a time, so that none is disturbed."""
    device = ["--device", "sim", "--model", model] if model else ["--device", "gpu"]
    timings: Timings = {}
    for exercise in exercises:
        print(exercise, file=sys.stderr)
        command = [str(pmpp), "check", exercise, "--solution", *device, "--fresh", "--json"]
        if model is None and exercise in capstone_ids():
            command.append("--each-size")
        try:
            done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        except OSError as error:
            sys.exit(f"cannot run {pmpp}: {error.strerror}")
        timings |= parse_report(done.stdout, f"The output for {exercise}", model is not None)
        if refusal := json.loads(done.stdout).get("error"):
            sys.exit(refusal["cause"])
    if not timings:
        sys.exit("No solution was timed. `pmpp doctor` says what this machine lacks.")
    return timings


def add_measurement_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        help="saved reports of `pmpp check ID --solution --device gpu --json`, in place of a GPU",
    )
    parser.add_argument(
        "--idle-host",
        action="store_true",
        help="the folder's reports were made one at a time, so times that rest on the CPU count too",
    )
    parser.add_argument("--pmpp", type=Path, default=ROOT / "pmpp", help="the program to run")


def host_was_idle(options: argparse.Namespace) -> bool:
    return options.folder is None or bool(options.idle_host)


def measurements(options: argparse.Namespace, exercises: Iterable[str]) -> Timings:
    if options.folder is None:
        return run_checks(options.pmpp.absolute(), exercises)
    return read_folder(options.folder, estimated=False)


def gpu_name(timings: Timings) -> str:
    names = sorted({timing.gpu for found in timings.values() for timing in found})
    if len(names) > 1:
        sys.exit(f"The times come from several GPUs: {', '.join(names)}")
    return names[0]


def milliseconds(seconds: float) -> str:
    return three_digits(1e3 * seconds)


def three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Markdown. Short rows are padded."""
    lines = [header, ["---"] * len(header), *rows]
    padded = ([*line, *[""] * (len(header) - len(line))] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in padded)


def capstone_table(timings: Timings) -> str:
    """Each one's speed over its peer's, at the benchmark size and at the two sizes below it."""
    rows = []
    for exercise in capstone_ids():
        for timing in timings.get(exercise, []):
            below = [f"{one.speed()} at {one.case}" for one in reversed(timing.smaller[-2:])]
            own = [timing.case, timing.peer, timing.speed(), timing.share_cell()]
            rows.append([exercise, *own, *below])
    return table(
        ["Capstone", "Size", "Peer", "Speed", "Of a copy", "Smaller", "Smaller still"], rows
    )


def replace_tables(page: Path, tables: str, gpu: str) -> None:
    """Keeps the page's own text, which says how and where the times were taken."""
    before, start, rest = page.read_text().partition(TABLES_START)
    _, end, after = rest.partition(TABLES_END)
    if not end:
        sys.exit(f"{page} lacks the lines {TABLES_START.strip()} and {TABLES_END.strip()}")
    page.write_text(f"{before}{start}\n{tables}\n{end}{after}")
    print(f"Wrote the tables of {page}.")
    if gpu not in before + after:
        print(f"Its text does not speak of the {gpu}: bring it up to date.", file=sys.stderr)
