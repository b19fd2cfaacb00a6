"""Timing whole processes in turns, so that a busy moment hits all of them alike."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

# A child's peak memory starts from its parent's, so it is read from a parent that is small.
_MEASURE_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1], shell=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)

_GIT = "git -c user.name=benchmark -c user.email=benchmark@example.org -c gc.auto=0 -c core.compression=0"
# A tree may ignore its own ignore files, which would then all count as changed.
COMMIT_ALL = (
    f"{_GIT} init -q && {_GIT} add -A && ({_GIT} add -f -- '*.gitignore' || true) && "
    f"{_GIT} commit -qm tree && {_GIT} repack -adq --window=0"
)


class Job(NamedTuple):
    """`reset` undoes what the command writes. It runs before it, and is not timed."""

    command: str
    folder: Path
    home: Path
    reset: str = ""

    @property
    def environment(self) -> dict[str, str]:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        return {"PATH": path, "HOME": str(self.home), "GIT_CONFIG_NOSYSTEM": "1", "LANG": "C.UTF-8"}

    def _prepare(self) -> None:
        if self.reset:
            subprocess.run(self.reset, shell=True, cwd=self.folder, env=self.environment, check=True)

    def seconds(self) -> float:
        self._prepare()
        start = time.perf_counter()
        done = subprocess.run(
            self.command,
            shell=True,
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        if done.returncode > 1:
            sys.exit(f"{self.command} failed: {done.stderr.decode()}")
        return time.perf_counter() - start

    def peak_megabytes(self) -> float:
        self._prepare()
        command = [sys.executable, "-S", "-c", _MEASURE_MEMORY, self.command]
        peak = int(subprocess.check_output(command, cwd=self.folder, env=self.environment))
        return peak / (2**20 if sys.platform == "darwin" else 2**10)


def in_turns(jobs: Mapping[str, Job], rounds: int) -> dict[str, float]:
    """Each job's median, after one round that warms the caches."""
    times = [{name: job.seconds() for name, job in jobs.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(each[name] for each in times[1:]) for name in jobs}
