"""The invented chat in fixtures/chat.vscdb. To rebuild it: `python -m tests.support.example_chat`."""

from tests.support.editor_store import EditorStore, attaching, read, terminal, user
from tests.support.project import CHECKOUT

PATH = CHECKOUT / "fixtures" / "chat.vscdb"
CATEGORIES = {
    "System prompt": 500,
    "Tool definitions": 7_500,
    "Rules": 3_000,
    "Skills": 1_000,
    "MCP": 16_000,
    "Subagent definitions": 400,
    "Summarized conversation": 5_600,
    "Conversation": 48_000,
}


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
        "promptTokenBreakdown": {
            "totalUsedTokens": sum(CATEGORIES.values()),
            "maxTokens": 200_000,
            "categories": [
                {"label": label, "estimatedTokens": category} for label, category in CATEGORIES.items()
            ],
        },
    }
    EditorStore(None, path).chat("login-retry", bubbles, index=None, updated=1_790_000_000_000, **record)


if __name__ == "__main__":
    PATH.unlink(missing_ok=True)
    build(PATH)
