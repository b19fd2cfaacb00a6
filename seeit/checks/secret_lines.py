"""The lines that block some secrets in a project, and nothing else that it has or is likely to get."""

import re
from collections.abc import Mapping, Sequence

from seeit.assistants.base import Assistant
from seeit.changes.few_patterns import patterns_for_secrets
from seeit.checks.project import Project
from seeit.checks.spared import is_spared
from seeit.ignore.examples import examples
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.pattern import CONCEALED
from seeit.model import Secret
from seeit.workspace.file_kinds import is_template
from seeit.workspace.tree import is_outside, split

# Taken to be in each folder that is not entered, which rules out `*.pem`: a sandbox that denied this file
# would break every download in Python.
_CERTIFICATES = "cacert.pem"


def lines_for_secrets(
    project: Project, secrets: Mapping[str, Secret], assistants: Sequence[Assistant], *, narrow: bool = False
) -> list[str]:
    """`narrow` lines have no `!`, and are not copied from the project's own."""
    state, known = project.state, project.known_secrets
    spared = [
        file.folder + example
        for file in project.ignore_files
        if file.stage.effect == "blocks" and not file.is_private
        for pattern in file.negations
        for example in examples(pattern, ("example",), deep=False)
    ]
    unseen = [path + _CERTIFICATES if path.endswith("/") else path for path in state.ignored]
    invented = [*filter(is_template, spared), *unseen, *secrets]
    files = state.files.changing({path: "" for path in invented if path not in state.files})

    def is_fair(path: str) -> bool:
        return path in secrets or (known.by_name(path) is not None and not is_spared(project, path))

    templates = None
    if not narrow and all(assistant.blocker(project.workspace).can_negate for assistant in assistants):
        found = [path for path in files.named(".env") if is_template(path)]
        # A `!` would also reopen one that is blocked on purpose, or bring one with a key into search.
        kept_out = {split(path)[1] for path in found if path in secrets or known.of(path)}
        templates = {
            name
            for path in found
            if (name := split(path)[1]) not in kept_out and re.fullmatch(r"[\w.-]+", name)
        }

    added = Matcher(project.config.add)

    def line_in_use(path: str) -> str | None:
        if not narrow and (entry := added.covering(path)):
            return entry.text
        decider = state.resolver().chain(path).decider
        if (
            narrow
            or decider is None
            or decider.layer.stage.effect != "blocks"
            or is_outside(decider.layer.folder)
        ):
            return None
        return None if decider.pattern.text == CONCEALED else decider.pattern.from_root(decider.layer.folder)

    return patterns_for_secrets(secrets, files, is_fair, templates=templates, in_use=line_in_use)
