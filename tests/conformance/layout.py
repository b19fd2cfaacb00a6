"""A case's files on disk, the same for a real program and for seeit."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.conformance.case import MARKER, Link, Utf16, label, marker


class Layout(NamedTuple):
    base: Path

    @property
    def project(self):
        return self.base / "orchard"

    @property
    def home(self):
        return self.base / "home"

    @property
    def system(self):
        return self.base / "system"

    @property
    def slug(self):
        return re.sub("[^A-Za-z0-9]", "-", str(self.base))

    def path(self, name):
        name = name.replace("{SLUG}", self.slug)
        if name.startswith("~/"):
            return self.home / name[2:]
        if name.startswith("/"):
            return self.system / name[1:]
        return Path(os.path.normpath(self.project / name))

    def name(self, path):
        if path.is_relative_to(self.home):
            return f"~/{path.relative_to(self.home)}"
        return os.path.relpath(path, self.project)

    def expand(self, text):
        for placeholder, folder in self._folders().items():
            text = text.replace(placeholder, str(folder))
        return text

    def shorten(self, text):
        for placeholder, folder in self._folders().items():
            text = text.replace(str(folder), placeholder)
        return text

    def _folders(self):
        return {"{PROJECT}": self.project, "{HOME}": self.home, "{PARENT}": self.base}

    def add_program(self, name, script):
        self.write({f"/usr/bin/{name}": f"#!/bin/sh\n{script}\n"})
        self.path(f"/usr/bin/{name}").chmod(0o755)

    def write(self, files, seen_as=None):
        """`seen_as` is where the reader of these files will find them, if that is elsewhere."""
        for name, text in files.items():
            path = self.path(name.replace("{SLUG}", (seen_as or self).slug))
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(text, Link):
                path.symlink_to(text.target)
            else:
                whole = (seen_as or self).expand(with_markers(name, text))
                path.write_bytes(
                    whole.encode("utf-16" if isinstance(text, Utf16) else "utf-8", "surrogateescape")
                )


def with_markers(name, text):
    return MARKER.sub(lambda match: marker(label(name, match[1])), text)


def lay_out(case, base, seen_as=None):
    layout = Layout(base)
    for folder in layout.path(case.start), layout.home, layout.system:
        folder.mkdir(parents=True)
    if case.git:
        git(layout.project, "init", "--quiet", "--template=", "--initial-branch=main")
    layout.write(case.files, seen_as)
    return layout


def git(folder, *arguments, stdin=None):
    """Git, without this machine's settings."""
    variables = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.devnull}
    subprocess.run(["git", *arguments], cwd=folder, env=variables, input=stdin, text=True, check=True)
