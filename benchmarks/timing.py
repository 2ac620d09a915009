"""Whole processes, timed as multiples of B: the time that importing Beancount takes, measured in between them."""

import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent
BASELINE = [sys.executable, "-c", "import beancount.loader"]
# A child's peak memory starts at its parent's, so a small process does the launching.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(status, time.perf_counter() - start, usage.ru_maxrss)
"""


class Timing(NamedTuple):
    ratio: float
    megabytes: float

    def __str__(self):
        return (
            f"{self.ratio:.1f} B, {self.megabytes:.0f} MB"
            if self.ratio < 100
            else f"{self.ratio:.0f} B, {self.megabytes:.0f} MB"
        )


def once(argv):
    """Seconds and peak megabytes. A command that fails is no measurement."""
    done = subprocess.run([sys.executable, "-S", "-c", LAUNCHER, *map(str, argv)], capture_output=True, text=True)
    status, seconds, peak = done.stdout.split()
    if status != "0":
        raise RuntimeError(f"{argv} failed: {done.stderr}")
    return float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def median(make_argv, repeats):
    """`make_argv(turn)` may prepare the ledger first; that is not timed."""
    runs, baselines = [], []
    for turn in range(repeats):
        argv = make_argv(turn)
        baselines += [once(BASELINE)[0] for _ in range(1 if repeats > 2 else 3)]
        runs.append(once(argv))
    return Timing(statistics.median(s for s, _ in runs) / statistics.median(baselines), max(mb for _, mb in runs))
