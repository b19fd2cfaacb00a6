"""The one place where seeit writes: whole files, atomically, inside the root, never through a link."""

import os
import stat
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress

from seeit.model import SeeitError
from seeit.workspace.files import cause_of
from seeit.workspace.tree import is_outside
from seeit.workspace.workspace import Workspace


def is_writable_place(workspace: Workspace, file: str) -> bool:
    path = workspace.absolute(file)
    return not is_outside(workspace.label(path)) and os.path.realpath(path) == path


def write_files(
    workspace: Workspace, contents: Mapping[str, bytes | None], modes_from: Mapping[str, str]
) -> None:
    """Replace files, and remove those given as None. Nothing is replaced until all the new text is on disk.

    A new file takes the mode of the one that `modes_from` names.
    """
    file = ""
    try:
        with ExitStack() as cleanup:
            staged = {}
            for file, data in contents.items():
                if not is_writable_place(workspace, file):
                    raise SeeitError(f"will not write {file}: it is a symlink, or outside the root")
                if data is not None:
                    path = workspace.absolute(file)
                    model = path if os.path.exists(path) else workspace.absolute(modes_from[file])
                    staged[file] = _stage(path, data, stat.S_IMODE(os.stat(model).st_mode), cleanup)
            for file, temporary in staged.items():
                os.replace(temporary, workspace.absolute(file))
        for file in contents.keys() - staged.keys():
            os.remove(workspace.absolute(file))
    except OSError as error:
        raise SeeitError(f"cannot write {file}, which is left as it was: {cause_of(error)}") from None


def _stage(path: str, data: bytes, mode: int, cleanup: ExitStack) -> str:
    descriptor, temporary = tempfile.mkstemp(prefix=".seeit-", dir=os.path.dirname(path))
    cleanup.callback(_discard, temporary)
    with open(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(descriptor)
    os.chmod(temporary, mode)
    return temporary


def _discard(path: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(path)
