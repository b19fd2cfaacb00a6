"""What the user has dealt with: keys that are rotated, and files whose leak is accepted."""

import os
from collections.abc import Sequence

from seeit.commands.leaks.records import Leak, LeakedKey
from seeit.core.errors import SeeitError
from seeit.core.records import grouped
from seeit.core.words import listed
from seeit.secrets.fingerprints import Fingerprints, is_a_fingerprint


def fingerprints_for(
    typed: str, keys: Sequence[LeakedKey], leaks: Sequence[Leak], fingerprints: Fingerprints
) -> list[str]:
    """The fingerprints that an argument of `--handled` stands for. It may be a key's name, or a file."""
    if is_a_fingerprint(typed):
        return [typed]
    name = typed.strip().lower()
    if named := [key for key in keys if name and key.key.name.lower() == name]:
        waiting = [key for key in named if key.fingerprint not in fingerprints.handled] or named[:1]
        if len(waiting) > 1:
            choices = listed([key.fingerprint for key in waiting], 10)
            spelled = named[0].key.name
            raise SeeitError(f"{len(waiting)} keys are named {spelled}, so give a fingerprint: {choices}")
        return [waiting[0].fingerprint]
    of_the_file = [leak for leak in leaks if _is_about(typed, leak)]
    if not of_the_file:
        # The argument is not quoted, as the user may have given the key itself.
        raise SeeitError("--handled takes a name, a fingerprint or a file that `seeit leaks` lists")
    of_keys = [fingerprints.of(key.value) for leak in of_the_file for key in leak.keys]
    return of_keys + [_of_a_leak(leak, fingerprints) for leak in of_the_file if not leak.keys]


def _is_about(typed: str, leak: Leak) -> bool:
    file = os.path.normpath(os.path.join(leak.project or "", leak.path))
    return typed == leak.path or os.path.abspath(os.path.expanduser(typed)) == file


def _of_a_leak(leak: Leak, fingerprints: Fingerprints) -> str:
    """It names the chat and the turn, so that a later leak of the same file is reported again."""
    return fingerprints.of(f"{leak.path}\n{leak.chat.id}\n{leak.turn}")


def still_open(leaks: Sequence[Leak], fingerprints: Fingerprints) -> list[Leak]:
    """The leaks that still count. One that showed no key is closed with the keys of its file in its chat."""
    if not fingerprints.handled:
        return list(leaks)
    of_a_file = grouped(((leak.project, leak.path, leak.chat.id), key) for leak in leaks for key in leak.keys)

    def is_closed(leak: Leak) -> bool:
        if _of_a_leak(leak, fingerprints) in fingerprints.handled:
            return True
        keys = leak.keys or of_a_file.get((leak.project, leak.path, leak.chat.id), [])
        return bool(keys) and all(fingerprints.of(key.value) in fingerprints.handled for key in keys)

    return [leak for leak in leaks if not is_closed(leak)]
