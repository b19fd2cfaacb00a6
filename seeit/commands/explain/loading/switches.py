"""The steps that change a setting which keeps a file from loading."""

import json
import re
from collections.abc import Iterator

from seeit.assistants.homes import Switch
from seeit.changes.proposals import edit_of, open_for_editing
from seeit.commands.explain.loading.steps import Step, replacing, shown
from seeit.core.editing import json_without_item, toml_with
from seeit.core.text import split_lines
from seeit.core.workspace import Workspace


def switching(switch: Switch, workspace: Workspace) -> Iterator[Step]:
    settings, keys, value = switch
    if settings.scope == "managed" or not (file := open_for_editing(workspace, settings.file)):
        return
    name, written = shown(file.path, workspace), json.dumps(value)
    names = [key for key in keys if isinstance(key, str)]
    steps = []
    if value is None and (text := json_without_item(file.text, keys, lenient=True)):
        what = f"`{'.'.join(names)}`"
        if isinstance(keys[-1], int):
            what = f"{json.dumps(settings.value(*names)[keys[-1]], ensure_ascii=False)} from {what}"
        steps.append(Step(f"remove {what} in {name}", proposal=file.with_text(text)))
    elif value is not None:
        line = f"{keys[-1]} = {written}"
        # Several tables may have the key. The trial tells which one is meant.
        for number, old in enumerate(split_lines(file.text), start=1):
            if re.match(rf"\s*{keys[-1]}\s*=", old):
                steps.append(replacing(file, number, 1, [line], workspace))
        if len(keys) == 1 and not steps and (text := toml_with(file.text, names, value)):
            steps.append(Step(f"add this line at the top of {name}", (line,), file.with_text(text)))
    for step in steps:
        yield step._replace(edit=step.proposal and edit_of(step.proposal, workspace))
