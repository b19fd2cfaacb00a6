"""Advice that keeps a secret from the model: the lines that block it, or that close a search to it."""

from collections.abc import Iterator

from seeit.assistants.base import Resolver
from seeit.changes.blocking import CannotEditError, blocking_for
from seeit.changes.states import all_files
from seeit.changes.trial import edit_of, open_for_editing, resolver_after, try_edits
from seeit.core.model import Advice, Answer, Secret
from seeit.core.tree import is_outside
from seeit.core.words import listed, why_secret
from seeit.secrets import stays_readable


def blocking(answer: Answer, secret: Secret, resolver: Resolver) -> Iterator[Advice]:
    """Advice that blocks a secret, with the same lines that `protect` would choose."""
    path, workspace = answer.target or answer.path, resolver.workspace
    assistant = resolver.assistant
    warning = f"It {why_secret(secret)}, and {assistant.title} can read it."
    if stays_readable(path, secret, resolver):
        yield Advice(f"{warning} A block would get in the way of work, so move the key out, and rotate it.")
        return
    idle = next((each.source for each in answer.reasons if each.effect == "blocks" and not each.applied), "")
    how = f"Fix what keeps {idle} from blocking it" if idle else ""
    try:
        if is_outside(path):
            raise CannotEditError("it is outside the project")
        state = workspace.cached(
            ("all files", workspace.tree), lambda: all_files(workspace.with_tree(workspace.tree))
        )
        lines, (proposal, *hiding), changes = blocking_for(state, {path: secret}, assistant, workspace)
    except CannotEditError as error:
        yield Advice(f"{warning} {how}." if how else f"{warning} seeit cannot block it: {error}.")
        return
    blocker = assistant.blocker(workspace)
    place = blocker._replace(file=workspace.shown(blocker.file)).short_place
    others = listed(list(dict.fromkeys(each.path for each in changes if each.path != path)))
    claim = f"it also blocks {others}, and nothing else" if others else "no other file changes"
    message = f"{warning} {f'{how}, or' if how else 'To block it,'} add this to {place} (checked: {claim}):"
    yield Advice(message, (*blocker.set_up, *map(blocker.entry, lines)), edit_of(proposal, workspace))
    for each in hiding:
        message = (
            f"To keep the templates out of search results, also add this to {workspace.shown(each.file)}:"
        )
        yield Advice(message, tuple(line[1:] for line in lines if line[0] == "!"), edit_of(each, workspace))


def closing_search(path: str, resolver: Resolver) -> Iterator[Advice]:
    workspace, assistant = resolver.workspace, resolver.assistant
    if assistant.close_search is None:
        return
    file = open_for_editing(workspace, assistant.blocker(workspace).file)
    remedy = assistant.close_search(resolver, path, file.text if file else "")
    if file and remedy.text:
        proposal = file.with_text(remedy.text)
        before, after = resolver.resolve(path), resolver_after(workspace, [proposal], assistant).resolve(path)
        # A sandbox closes the shell to every file that a rule names, which is what it is for.
        trial = try_edits(workspace, [proposal], [assistant], lambda change: not change.opens)
        if trial.passed and before.channels.has_opened_since(after.channels):
            message = f"{remedy.message} Merge this into {workspace.shown(file.path)}:"
            yield Advice(message, remedy.lines, edit_of(proposal, workspace))
            return
    yield Advice(remedy.message)
