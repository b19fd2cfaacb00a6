"""A window with several folders: each path is answered in its own, and relabelled for the whole."""

import os

from seeit.ignore.relabelling import relabelled_reasons
from seeit.model import Advice, Answer, Edit, SeeitError
from seeit.workspace.environment import Environment
from seeit.workspace.files import UnreadableError
from seeit.workspace.typed_paths import given_path
from seeit.workspace.workspace import Workspace


def root_and_folders(given: str | None, environment: Environment) -> tuple[str | None, list[str]]:
    """`--root` may name a `.code-workspace` file. Labels then start from that file's own folder."""
    if given is None or not given.endswith(".code-workspace") or os.path.isdir(given):
        return given, []
    from seeit.parsers.code_workspace import folders_listed_in

    file = given_path(given, environment)
    try:
        folders = folders_listed_in(file)
    except UnreadableError as error:
        raise SeeitError(f"cannot read {given}: {error}") from None
    if not folders:
        raise SeeitError(f"{given} lists no folders" if os.path.exists(file) else f"there is no file {given}")
    return os.path.dirname(file), folders


def relabelled_answer(answer: Answer, own: Workspace, whole: Workspace) -> Answer:
    def moved(label: str) -> str:
        return whole.relabelled(label, own)

    def moved_edit(edit: Edit) -> Edit:
        old, new = edit.file.lstrip("/"), moved(edit.file).lstrip("/")
        diff = edit.diff.replace(f"--- a/{old}", f"--- a/{new}", 1).replace(f"+++ b/{old}", f"+++ b/{new}", 1)
        return Edit(moved(edit.file), diff)

    def moved_advice(advice: Advice) -> Advice:
        if advice.edit is None:
            return advice
        edit = moved_edit(advice.edit)
        return Advice(advice.message.replace(f" {advice.edit.file}", f" {edit.file}"), advice.lines, edit)

    search = answer.search
    return answer._replace(
        path=moved(answer.path),
        target=answer.target and moved(answer.target),
        reasons=relabelled_reasons(answer.reasons, own, whole),
        advice=tuple(map(moved_advice, answer.advice)),
        search=search and search._replace(namesakes=tuple(map(moved, search.namesakes))),
        brings=answer.brings and tuple(map(moved, answer.brings)),
        candidates=answer.candidates
        and tuple(each._replace(path=moved(each.path)) for each in answer.candidates),
    )
