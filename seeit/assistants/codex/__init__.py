"""Codex. This file stays light, because each call of the guard imports it."""

from seeit.core.environment import Environment


def user_folder(environment: Environment) -> str:
    return environment.folder("CODEX_HOME", ".codex")
