"""Whether a rule file is being sent unasked."""

from seeit.assistants.base import Instruction
from seeit.model import Access, Dispute, Evidence, Reason


def injection(
    instruction: Instruction, access: Access, in_context: list[str]
) -> tuple[Reason, tuple[Dispute, ...]]:
    """The reason's effect is `injects` if it is."""
    reason = Reason("instructions", "injects", instruction.evidence, instruction.message)
    triggers = filter(instruction.is_triggered_by, in_context) if instruction.is_triggered_by else iter(())
    if trigger := next(triggers, None):
        reason = reason._replace(message=f"{reason.message}, and {trigger} is there")
    elif instruction.when != "always":
        return reason._replace(effect="withholds", applied=False), ()
    if access != "blocked":
        return reason, ()
    evidence: Evidence = "tested" if instruction.evidence == "tested" else "reported"
    if instruction.if_blocked == "not sent":
        return Reason(
            "instructions", "withholds", evidence, "would be sent unasked, but for the block", False
        ), ()
    message = f"{reason.message}; it is {instruction.if_blocked} despite the block"
    doubts = [Dispute("blocked", "whether a blocked rule file is still sent is not settled")]
    if instruction.if_blocked == "sent":
        doubts = []
    return reason._replace(evidence=evidence, message=message), tuple(doubts)
