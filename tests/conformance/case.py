"""What a case is: a small workspace, and what to look at in it.

A file's name is relative to the project, or starts with `~/` (the home folder) or `/` (the system).
In its text, {MARK} stands for its marker, {MARK:part} for the marker of one part of it, and {PROJECT},
{HOME} and {PARENT} (of both) for those folders. Only files with a marker are watched.
In its name, {SLUG} stands for {PARENT} with a dash for each character that is no letter or digit.
"""

import hashlib
import posixpath
import re
from collections.abc import Mapping
from typing import NamedTuple

from seeit.assistants.program import NEEDLE

# A conversation whose prompt holds this is a subagent's.
ERRAND = "Run the errand."
# An errand with this argument is the main chat's. It waits until a result names a process, and takes its id.
PID = "{PID}"
TEXT = NEEDLE + " {MARK}\n"
CHANNELS = ("read", "search", "mention", "terminal")
MARKER = re.compile(r"\{MARK(?::([\w-]+))?\}")


class Link(NamedTuple):
    target: str


class Utf16(str):
    """A text that is saved as Windows PowerShell saves it."""

    __slots__ = ()


class Case(NamedTuple):
    name: str
    files: Mapping[str, str | Link]
    # Any of CHANNELS, `unasked`, and a program's other ways in.
    ways: tuple[str, ...] = (*CHANNELS, "unasked")
    start: str = "."
    git: bool = True
    # Which of rg, bwrap and socat are in /usr/bin.
    installed: tuple[str, ...] = ()
    # Also see what is sent unasked once this file has been read.
    after_reading: str | None = None
    variables: Mapping[str, str] = {}
    # seeit cannot know a program's flags, so a case that has some is recorded but not compared.
    flags: tuple[str, ...] = ()
    # The ways that this case closes to every file, the control file included.
    closes: tuple[str, ...] = ()
    # The program is expected to stop before its first request, with this word in its complaint.
    fails_with: str | None = None

    def is_link(self, name):
        return isinstance(self.files.get(name), Link)

    def markers(self):
        """Each marker, by its file's name or by `name#part`. A link has its target's."""
        found = {}
        for name, text in self.files.items():
            if isinstance(text, Link):
                target = posixpath.normpath(posixpath.join(posixpath.dirname(name), text.target))
                if target in self.files:
                    found[name] = marker(target)
                continue
            for part in MARKER.findall(text):
                found[label(name, part)] = marker(label(name, part))
        return found

    def watched(self):
        return [name for name in self.markers() if name in self.files]


def label(name, part):
    return f"{name}#{part}" if part else name


def marker(name):
    return "mk" + hashlib.sha256(name.encode()).hexdigest()[:10]


def marked(*names):
    return dict.fromkeys(names, TEXT)


def fingerprint(case):
    """Changes whenever the case does, so that a stale recording is noticed."""
    return hashlib.sha256(repr(case).encode()).hexdigest()[:8]


class RunError(Exception):
    """A run that proves nothing. It is never recorded, since silence would read as a block."""
