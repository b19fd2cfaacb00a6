"""Fresh copies of the programs, from npm."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.conformance.programs.base import Program


class Installed(NamedTuple):
    program: Program
    version: str
    packages: Path


def install(program, scratch, *, latest=False):
    folder = scratch / program.name
    wanted = f"{program.package}@{'latest' if latest else program.version}"
    # Install scripts would run outside the isolation.
    options = ["--ignore-scripts", "--no-audit", "--no-fund", "--silent", "--prefix", folder]
    subprocess.run(["npm", "install", *options, wanted], check=True, umask=0o022)
    packages = folder / "node_modules"
    manifest = json.loads((packages / program.package / "package.json").read_bytes())
    return Installed(program, manifest["version"], packages)
