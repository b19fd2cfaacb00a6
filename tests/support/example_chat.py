"""The invented chat in fixtures/chat.vscdb. To rebuild it: `python -m tests.support.example_chat`."""

from tests.support.editor_store import EditorStore, attaching, read, terminal, user
from tests.support.project import CHECKOUT

PATH = CHECKOUT / "fixtures" / "chat.vscdb"


def build(path):
    bubbles = [
        user("Why does the login retry fail?"),
        read("src/auth/session.ts", total=8, call="c1"),
        *(user() for _ in range(11)),
        {"type": 2, "conversationSummary": {"truncationLastBubbleIdInclusive": "b12"}},
        user("Check the payroll export."),
        terminal("cat secrets/payroll.txt | sort", exitCode=0),
        user(),
        read("src/auth/login.ts", total=5, call="c2", offset=3, limit=3),
        attaching("src/cart.ts"),
    ]
    bubbles[15]["toolFormerData"]["toolCallId"] = "c3"
    record = {
        "name": "Fix login retry",
        "unifiedMode": "agent",
        "contextTokensUsed": 82_000,
        "contextTokenLimit": 200_000,
    }
    EditorStore(None, path).chat("login-retry", bubbles, index=None, updated=1_790_000_000_000, **record)


if __name__ == "__main__":
    PATH.unlink(missing_ok=True)
    build(PATH)
