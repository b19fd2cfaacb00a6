"""Step 5, advice: what to do about an answer. An edit is shown only after it has been tried."""

from collections.abc import Iterator

from seeit.assistants.base import Assistant
from seeit.changes.blocking import CannotEditError, blocking_for
from seeit.changes.edits import edit_of, open_for_editing
from seeit.changes.states import all_files
from seeit.changes.trial import resolver_after, try_edits
from seeit.commands.explain.near_misses import did_you_mean, misnamed_files, other_accents, suggestion
from seeit.commands.explain.reopening import reopening
from seeit.core.files import BINARY_PROBE_BYTES, read_if_possible
from seeit.core.model import MANY_RIVALS, Advice, Answer, Search, Secret
from seeit.core.tree import is_outside
from seeit.core.words import as_mention, listed, why_secret
from seeit.ignore.access import AccessResolver
from seeit.ignore.matcher import Matcher
from seeit.presence.conversation import Conversation
from seeit.secrets import stays_readable

_NO_EDIT = "There is no clean edit: every line that lets this {} through also changes something else."


def advice_for(answer: Answer, secret: Secret | None, conversation: Conversation) -> Iterator[Advice]:
    path, resolver, assistant = answer.path, conversation.resolver, conversation.assistant
    yield from _near_misses(answer, conversation)
    if answer.verdict == "leaked" or (answer.secret and answer.verdict in ("present", "summarized")):
        yield _after_a_leak(answer)
    if secret:
        if answer.access != "blocked":
            yield from _blocking(answer, secret, resolver, assistant)
        elif answer.channels.search == "yes" or answer.channels.terminal == "unknown":
            yield from _closing_search(answer.target or path, resolver, assistant)
    elif path.endswith("/"):
        if answer.access != "findable" and not is_outside(path) and answer.target is None:
            yield reopening(path, resolver, assistant) or Advice(_NO_EDIT.format("folder"))
    elif path:
        if answer.access == "blocked" and answer.channels.search == "yes":
            yield from _closing_search(answer.target or path, resolver, assistant)
        yield from _getting_it_in(answer, resolver, assistant)
        yield from _mentioning_its_chat(answer, conversation)


def needs_a_trial(answer: Answer) -> bool:
    return answer.secret or answer.access != "findable" or not answer.exists


def _near_misses(answer: Answer, conversation: Conversation) -> Iterator[Advice]:
    path, resolver = answer.path, conversation.resolver
    if answer.candidates and len(answer.candidates) == 1:
        yield from suggestion([answer.candidates[0].path], resolver.workspace)
    elif not (answer.exists or answer.candidates):
        yield from did_you_mean(path, resolver.workspace, conversation.searchable)
    if answer.access != "blocked" and not is_outside(path):
        yield from misnamed_files(path, answer.access, resolver, conversation.assistant)
        yield from other_accents(path, answer.access, resolver)


def _mentioning_its_chat(answer: Answer, conversation: Conversation) -> Iterator[Advice]:
    is_wanted = answer.presence == "elsewhere" and answer.access != "blocked"
    if is_wanted and (found := conversation.elsewhere(answer.path)) and found.chat_id:
        from shlex import quote

        message = "Or mention that chat with @Chats. To see which files would come with it, add:"
        yield Advice(message, (f"--mention-chat {quote(found.chat_id)}",))


def _after_a_leak(answer: Answer) -> Advice:
    if answer.presence == "injected":
        return Advice("An ignore file does not stop it from being sent. Move the file, or remove its import.")
    return Advice("Its text has left this machine. Rotate any secret that it holds, and start a new chat.")


def _getting_it_in(answer: Answer, resolver: AccessResolver, assistant: Assistant) -> Iterator[Advice]:
    mention = as_mention(answer.path)
    can_mention = answer.channels.mention == "yes" and not _is_binary(answer.path, resolver)
    if answer.verdict == "summarized" or any(reason.effect == "changed" for reason in answer.reasons):
        if answer.access != "blocked":
            again = f"Mention it again: {mention}" if can_mention else "Ask for it again."
            yield Advice(again)
    elif answer.verdict == "findable" and answer.search:
        if can_mention and (advice := _better_prompt(mention, answer.search)):
            yield advice
    elif answer.verdict == "findable" and answer.exists and can_mention:
        is_withheld = any(reason.effect == "withholds" for reason in answer.reasons)
        start = (
            "If it should apply here, change what is named above. For one request,"
            if is_withheld
            else "To be sure that the model sees it,"
        )
        yield Advice(f"{start} mention it: {mention}")
    elif answer.verdict == "present" and answer.access == "blocked":
        yield from filter(
            None, [None if is_outside(answer.path) else reopening(answer.path, resolver, assistant)]
        )
    elif answer.verdict in ("blocked", "hidden"):
        edit = None
        if not is_outside(answer.path) and answer.target is None:
            edit = reopening(answer.path, resolver, assistant)
            yield edit or Advice(_NO_EDIT.format("file"))
        if answer.verdict == "hidden" and can_mention:
            yield Advice(f"{'Or mention' if edit else 'Mention'} it: {mention}")


def _is_binary(path: str, resolver: AccessResolver) -> bool:
    return b"\0" in read_if_possible(resolver.workspace.absolute(path), BINARY_PROBE_BYTES)


def _blocking(
    answer: Answer, secret: Secret, resolver: AccessResolver, assistant: Assistant
) -> Iterator[Advice]:
    """The lines are those that `protect` would choose."""
    path, workspace = answer.target or answer.path, resolver.workspace
    warning = f"It {why_secret(secret)}, and {assistant.title} can read it."
    if stays_readable(path, secret, resolver):
        yield Advice(
            f"{warning} You need to work on this file, so move the key out of it, and rotate the key."
        )
        return
    idle = next((each.source for each in answer.reasons if each.effect == "blocks" and not each.applied), "")
    how = f"Fix what keeps {idle} from blocking it" if idle else ""
    try:
        if is_outside(path):
            raise CannotEditError("it is outside the project")
        state = workspace.cached(
            ("all files", workspace.tree), lambda: all_files(workspace.with_tree(workspace.tree))
        )
        is_excluded = Matcher(state.config.exclude).covering
        lines, (proposal, *hiding), changes = blocking_for(
            state, {path: secret}, assistant, workspace, lambda other: bool(is_excluded(other))
        )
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
        message = f"So that search still skips the templates, also add this to {workspace.shown(each.file)}:"
        yield Advice(message, tuple(line[1:] for line in lines if line[0] == "!"), edit_of(each, workspace))


def _better_prompt(mention: str, search: Search) -> Advice | None:
    if search.pull == "named":
        return Advice(f"Give its whole path, or mention it: {mention}") if search.rivals else None
    if search.pull == "exact":
        many = search.rivals >= MANY_RIVALS
        return Advice(f"Many files match; use a rarer symbol, or mention it: {mention}") if many else None
    return Advice(f"Name one of its symbols in the prompt, or mention it: {mention}")


def _closing_search(path: str, resolver: AccessResolver, assistant: Assistant) -> Iterator[Advice]:
    if assistant.close_search is None:
        return
    workspace = resolver.workspace
    file = open_for_editing(workspace, assistant.blocker(workspace).file)
    remedy = assistant.close_search(resolver, path, file.text if file else "")
    if file and remedy.text:
        proposal = file.with_text(remedy.text)
        before, after = resolver.resolve(path), resolver_after(workspace, [proposal], assistant).resolve(path)
        # A sandbox closes the shell to every file that a rule names, which is what it is for.
        trial = try_edits(workspace, [proposal], [assistant], lambda change: not change.opens)
        if trial.passed and before.channels.has_opened_since(after.channels):
            yield Advice(
                f"{remedy.message} Merge this into {workspace.shown(file.path)}:",
                remedy.lines,
                edit_of(proposal, workspace),
            )
            return
    yield Advice(remedy.message)
