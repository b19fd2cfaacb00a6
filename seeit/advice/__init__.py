"""Stage 5, advice: what to do about an answer. An edit is shown only after it has been tried."""

from collections.abc import Iterator

from seeit.advice.checking import checked
from seeit.advice.near_misses import did_you_mean, misnamed_files, other_accents, suggestion
from seeit.advice.reopening import reopening
from seeit.assistants.base import Assistant
from seeit.changes.edits import edit_of, open_for_editing
from seeit.changes.trial import resolver_after, try_edits
from seeit.ignore.access import AccessResolver
from seeit.ignore.matching.syntax import pasteable
from seeit.model import MANY_RIVALS, Advice, Answer, Search, Secret
from seeit.presence.conversation import Conversation
from seeit.words import as_mention, why_secret
from seeit.workspace.files import BINARY_PROBE_BYTES, read_if_possible
from seeit.workspace.tree import is_outside

_NO_EDIT = "There is no clean edit: none lets only this {} through."


def advice_for(answer: Answer, secret: Secret | None, conversation: Conversation) -> Iterator[Advice]:
    path, resolver, assistant = answer.path, conversation.resolver, conversation.assistant
    yield from _near_misses(answer, conversation)
    if answer.verdict == "leaked" or (answer.secret and answer.verdict in ("present", "summarized")):
        yield _after_a_leak(answer)
    if secret:
        if answer.access != "blocked":
            yield _blocking(answer, secret, resolver, assistant)
        elif answer.channels.search == "yes" or answer.channels.terminal == "unknown":
            yield from _closing_search(answer.target or path, resolver, assistant)
    elif path.endswith("/"):
        if answer.access != "findable" and not is_outside(path) and answer.target is None:
            yield reopening(path, resolver, assistant) or Advice(_NO_EDIT.format("folder, and no secret,"))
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

        message = "Or mention that chat with @Chats. To see what it may bring back, add:"
        yield Advice(message, (f"--mention-chat {quote(found.chat_id)}",))


def _after_a_leak(answer: Answer) -> Advice:
    if answer.presence == "injected":
        return Advice("An ignore rule does not stop it from being sent. Move the file, or remove its import.")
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


def _blocking(answer: Answer, secret: Secret, resolver: AccessResolver, assistant: Assistant) -> Advice:
    path = answer.target or answer.path
    warning = f"It {why_secret(secret)}, and {assistant.title} can read it."
    if resolver.stays_readable(path, secret):
        return Advice(
            f"{warning} A block would keep the file from your work: move the key out, and rotate it."
        )
    blocker = assistant.blocker(resolver.workspace)
    idle = [each.source for each in answer.reasons if each.effect == "blocks" and not each.applied]
    entry = blocker.entry(f"/{pasteable(path)}")
    if blocker.obstacle:
        return Advice(f"{warning} seeit cannot add a line that blocks it: {blocker.obstacle}.")
    file = open_for_editing(resolver.workspace, blocker.file)
    if file and not is_outside(path) and (edited := blocker.add(file.text, [entry])):
        proposal = file.with_text(edited)
        if (result := checked(proposal, path, resolver, assistant)) and result.after.access == "blocked":
            place = blocker.file if blocker.set_up else blocker.place
            how = f"Put right what keeps {idle[0]} from blocking it, or" if idle else "To block it,"
            message = f"{warning} {how} add this to {place} ({result.claim}):"
            return Advice(message, (*blocker.set_up, entry), edit_of(proposal))
    if idle:
        return Advice(f"{warning} Put right what keeps {idle[0]} from blocking it, as said above.")
    return Advice(f"{warning} There is no clean edit: no line in {blocker.file} blocks only this file.")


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
                f"{remedy.message} Merge this into {proposal.file}:", remedy.lines, edit_of(proposal)
            )
            return
    yield Advice(remedy.message)
