"""Gemini CLI. This file stays light, because each call of the guard imports it."""

import os

from seeit.core.environment import Environment
from seeit.core.files import read_if_possible
from seeit.core.text import decode


def user_folder(environment: Environment) -> str:
    return os.path.join(environment.variables.get("GEMINI_CLI_HOME") or environment.home, ".gemini")


def project_root_in(folder: str) -> str:
    return decode(read_if_possible(os.path.join(folder, ".project_root"), 4096)).strip()
