"""The shell code that sends a command's output through the guard. A hook writes it anew for each chat.

Hooks cannot mask a command that fails or is still running. So the shell starts again below `shell.py`,
with the command that the assistant has already judged. If seeit has gone, the command runs as it is.
"""

import os
import shlex
import sys

from seeit.assistants.hooks import own_command
from seeit.core import cache
from seeit.core.files import read_if_possible

_CODE = """\
if [ "${{SEEIT_FILTERED-}}" != {file} ] && [ -x {python} ] && [ -r {source} ]; then
  export SEEIT_FILTERED={file} SEEIT_LC_CTYPE="${{LC_CTYPE-}}"
  if [ -n "${{BASH_EXECUTION_STRING-}}" ]; then
    exec {run} "$BASH" $(shopt -q login_shell && echo -l) -c "$BASH_EXECUTION_STRING"
  elif [ -n "${{ZSH_EXECUTION_STRING-}}" ]; then
    exec {run} "$ZSH_ARGZERO" $([[ -o login ]] && echo -l) -c "$ZSH_EXECUTION_STRING"
  fi
fi
"""


def write_shell_code(file: str, folder: str) -> None:
    # Uninstalling seeit deletes its command, even if its source stays in a clone.
    script = os.path.join(os.path.dirname(sys.executable), "seeit")
    code = _CODE.format(
        # The variable tells the second shell that it is the second. A chat inside a chat has another value.
        file=shlex.quote(os.path.dirname(file)),
        python=shlex.quote(sys.executable),
        source=shlex.quote(script if os.path.exists(script) else __file__),
        run=own_command(sys.executable, "--run", folder),
    )
    if os.fsencode(code) not in read_if_possible(file):
        cache.append_to(file, os.fsencode(code))
