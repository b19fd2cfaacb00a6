"""Fresh copies of the programs, from npm."""

import functools
import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.conformance.programs import Pinned
from tests.support.project import CHECKOUT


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


@functools.cache
def install_seeit(scratch):
    """This checkout, installed for the system's Python, which is the only one that a program can see."""
    folder = scratch / "seeit"
    subprocess.run(["/usr/bin/python3", "-m", "venv", "--without-pip", folder], check=True, umask=0o022)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "--quiet"]
    subprocess.run([*pip, "install", CHECKOUT], check=True, umask=0o022)
    return folder
