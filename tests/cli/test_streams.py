import os
import subprocess

import pytest

from tests.support.project import SEEIT


@pytest.mark.parametrize("output_format", ["github", "markdown"])
def test_programs_get_utf_8_whatever_the_terminal_takes(folder, output_format):
    folder.write({".cursorignore": "\u9375 # key\n"})
    command, variables = (
        [*SEEIT, "check", "--format", output_format],
        os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "\u9375".encode() in subprocess.run(command, env=variables, capture_output=True).stdout


def test_a_piped_list_can_be_read_back(folder):
    folder.write({".cursorignore": "*.txt\n", "\u9375.txt": ""})
    assert subprocess.check_output([*SEEIT, "scan", "--list", "blocked"]) == "\u9375.txt\n".encode()
