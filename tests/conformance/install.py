"""Fresh copies of the programs, from npm."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.conformance.programs import Pinned


class Installed(NamedTuple):
    pinned: Pinned
    version: str
    packages: Path


def install(pinned, scratch, *, latest=False):
    folder = scratch / pinned.name
    wanted = f"{pinned.package}@{'latest' if latest else pinned.version}"
    # Install scripts would run outside the isolation.
    options = ["--ignore-scripts", "--no-audit", "--no-fund", "--silent", "--prefix", folder]
    subprocess.run(["npm", "install", *options, wanted], check=True, umask=0o022)
    packages = folder / "node_modules"
    manifest = json.loads((packages / pinned.package / "package.json").read_bytes())
    return Installed(pinned, manifest["version"], packages)
