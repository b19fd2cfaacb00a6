"""Whether a rule file is being sent unasked, and if not, why not."""

import re

from seeit.assistants.extensions import Extension
from seeit.assistants.instructions import Globs, Instruction
from seeit.model import Access, Dispute, Evidence, Reason
from seeit.words import listed

_MOST_FILES = 3


def injection(
    instruction: Instruction, access: Access, in_context: list[str]
) -> tuple[Reason, tuple[Dispute, ...]]:
    """The reason's effect is `injects` if it is."""
    triggers = filter(instruction.is_triggered_by, in_context) if instruction.is_triggered_by else iter(())
    trigger = next(triggers, None)
    told = [instruction.message, *(f"it {fault}" for _, fault in instruction.faults)]
    told += (f"it imports {path}, which does not exist" for path in instruction.missing)
    if instruction.globs:
        told += _against(instruction.globs, [trigger] if trigger else in_context)
    elif trigger:
        told[0] += f", and {trigger} is there"
    reason = Reason("instructions", "injects", instruction.evidence, "; ".join(told))
    doubts = [Dispute(access, instruction.doubt)] if instruction.doubt else []
    if not trigger and instruction.when != "always":
        return reason._replace(effect="withholds", applied=False), tuple(doubts)
    if access != "blocked":
        return reason, tuple(doubts)
    evidence: Evidence = "tested" if instruction.evidence == "tested" else "reported"
    if instruction.if_blocked == "not sent":
        message = "would be sent unasked, but for the block"
        return Reason("instructions", "withholds", evidence, message, False), ()
    message = f"{reason.message}; it is {instruction.if_blocked} despite the block"
    if instruction.if_blocked != "sent":
        doubts.append(Dispute("blocked", "whether a blocked rule file is still sent is not settled"))
    return reason._replace(evidence=evidence, message=message), tuple(doubts)


def described(listing: Extension) -> Reason:
    if listing.why_not:
        return Reason(
            "instructions",
            "withholds",
            "tested",
            f"is not listed as a {listing.kind}, because {listing.why_not}",
            False,
        )
    entry = f"only its name, because {listing.only_named}" if listing.only_named else "it"
    message = f"is a {listing.kind}: every request lists {entry}, and its text is sent once it is used"
    return Reason("instructions", "describes", "documented", message, applied=False)


def _against(globs: Globs, paths: list[str]) -> list[str]:
    """How some files fare against a rule's globs. Of many, only those that come close are named."""
    fares = {path: _fare(globs, path) for path in reversed(paths)}
    told = [f"{path} {fare}" for path, fare in fares.items() if fare][:_MOST_FILES]
    others = [path for path, fare in fares.items() if not fare]
    return told or ([f"no glob matches {listed(others)}"] if others else [])


def _fare(globs: Globs, path: str) -> str:
    if not path.startswith(globs.folder):
        return f"is not below {globs.folder}, where the globs start"
    for glob in globs.written:
        if globs.trigger([glob])(path):
            return f"matches `{glob}`" if globs.trigger()(path) else f"matches `{glob}`, but a ! takes it out"
    for glob in globs.written:
        if wider := next((each for each in widenings(glob) if globs.trigger([each])(path)), None):
            return f"does not match `{glob}`, but would match `{wider}`"
    return ""


def widenings(glob: str) -> list[str]:
    """What people mean by a glob written as in a `.gitignore`, or with a folder such as `[id]` in it."""
    return [f"**/{glob.lstrip('/')}", f"{glob.rstrip('/*')}/**", re.sub(r"\[[^/]*\]", "*", glob)]
