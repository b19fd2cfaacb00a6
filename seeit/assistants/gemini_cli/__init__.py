"""Gemini CLI. This file stays light, because each call of the guard imports it."""

import os

from seeit.core.environment import Environment


def user_folder(environment: Environment) -> str:
    return os.path.join(environment.variables.get("GEMINI_CLI_HOME") or environment.home, ".gemini")
