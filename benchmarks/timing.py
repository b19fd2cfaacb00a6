"""Timing whole processes in turns, so that a busy moment hits all of them alike."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[1]
# A child's peak memory starts from its parent's, so it is read from a parent that is small.
_MEASURE_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1], shell=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


class CommandFailedError(Exception):
    pass


class Job(NamedTuple):
    """A shell command to time."""

    command: str
    folder: Path
    home: Path
    # It undoes what the command writes. It runs before the command, and is not timed.
    reset: str = ""
    # The folder whose `seeit` package is run.
    source: Path = CHECKOUT

    @property
    def environment(self) -> dict[str, str]:
        return {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(self.source),
            "HOME": str(self.home),
            # All the homes share the compiled key rules, so that only the very first run compiles them.
            "KF_RULE_CACHE_DIR": str(self.home.parent / "rule-cache"),
            "GIT_CONFIG_NOSYSTEM": "1",
            "LANG": "C.UTF-8",
        }

    def output(self) -> str:
        return self._run(self.command, subprocess.PIPE).decode()

    def seconds(self) -> float:
        self._reset()
        start = time.perf_counter()
        self._run(self.command, subprocess.DEVNULL)
        return time.perf_counter() - start

    def peak_megabytes(self) -> float:
        self._reset()
        command = [sys.executable, "-S", "-c", _MEASURE_MEMORY, self.command]
        peak = int(subprocess.check_output(command, cwd=self.folder, env=self.environment))
        return peak / (2**20 if sys.platform == "darwin" else 2**10)

    def _reset(self) -> None:
        if self.reset:
            self._run(self.reset, subprocess.DEVNULL)

    def _run(self, command: str, stdout: int) -> bytes:
        done = subprocess.run(
            command, shell=True, cwd=self.folder, env=self.environment, stdout=stdout, stderr=subprocess.PIPE
        )
        # The exit code 1 is a finding, or a search with no hit.
        if done.returncode > 1:
            raise CommandFailedError(f"{command} failed: {done.stderr.decode()[-300:]}")
        return done.stdout


def in_turns(jobs: Iterable[Job], rounds: int) -> dict[Job, float]:
    """Each job's median time. A quick job first runs once more, to warm the caches."""
    times: dict[Job, list[float]] = {job: [] for job in jobs}
    for job in times:
        if (first := job.seconds()) > 10:
            times[job].append(first)
    for number in range(rounds):
        for job, taken in times.items():
            if len(taken) <= number:
                taken.append(job.seconds())
    return {job: statistics.median(taken) for job, taken in times.items()}
