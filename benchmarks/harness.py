"""Time whole processes against each other, in turns, so that both meet the same machine."""

import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[object]

METATAG = Path(sys.executable).absolute().with_name("metatag")
# A time includes compiling its rules, unless a benchmark names a cache of its own.
os.environ["METATAG_CACHE"] = "off"


class Run(NamedTuple):
    seconds: float
    #: The peak resident memory of the largest process.
    megabytes: float
    #: User and system time, which other work on the machine disturbs less.
    cpu: float = 0


def data() -> Path:
    if not os.environ.get("METATAG_DATA"):
        sys.exit("Set METATAG_DATA to the folder of reference data; see docs/architecture.md.")
    return Path(os.environ["METATAG_DATA"]).resolve()


def lxml_baseline(attribute: str, paths: Iterable[Path]) -> list[object]:
    """The command that merging is compared with, on files whose tags are in `attribute`."""
    return [sys.executable, Path(__file__).with_name("baseline.py"), attribute, *paths]


def measure(command: Command, cores: int = 1, status: int = 0) -> Run:
    """Run once, on Linux, on as many cores as given."""
    launcher = [
        sys.executable,
        "-S",
        str(Path(__file__).with_name("launch.py")),
        str(cores),
        *map(str, command),
    ]
    result = subprocess.run(launcher, capture_output=True, text=True)
    seconds, kilobytes, cpu, code = result.stdout.split()
    if int(code) != status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr}")
    return Run(float(seconds), int(kilobytes) / 1000, float(cpu))


def best(runs: Iterable[Run]) -> Run:
    """The best times and the highest memory."""
    seconds, megabytes, cpu = zip(*runs)
    return Run(min(seconds), max(megabytes), min(cpu))


def race(commands: Sequence[Command], rounds: int = 3, cores: int = 1) -> list[Run]:
    """Each command's best of some rounds."""
    runs = zip(*([measure(command, cores) for command in commands] for _ in range(rounds)))
    return list(map(best, runs))


def show(case: str, ours: Run, baseline: Run, target: str = "") -> None:
    """Print a row of a Markdown table: case, time, baseline's time, ratio, target, memory."""
    times = f"{ours.seconds:.3f} s | {baseline.seconds:.3f} s | {ours.seconds / baseline.seconds:.2f}"
    print(f"| {case} | {times} | {target} | {ours.megabytes:.0f} MB |", flush=True)
