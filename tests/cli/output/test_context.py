from tests.support.project import CHECKOUT

EXAMPLE = ["--root", CHECKOUT / "fixtures/shop", "--chat-store", CHECKOUT / "fixtures/chat.vscdb"]


def test_context_ends_with_the_mentions_and_a_what_if_drops_the_title(repo):
    assert repo.run("context", *EXAMPLE).out.endswith("\n@src/auth/session.ts\n")
    for what_if in (["--new-chat"], ["--mode", "Ask"], ["--mention", "src/cart.ts"]):
        shown = repo.run("context", *EXAMPLE, *what_if).out
        assert not any(phrase in shown for phrase in ("Fix login retry", "░", "@secrets"))


def test_a_glob_rule_is_not_labelled_always(repo):
    repo.write({".cursor/rules/c.mdc": "---\nglobs: *.c\n---\nx", "a.c": ""})
    out = repo.run("context", "--mention", "a.c").out
    assert "unasked present .cursor/rules/c.mdc comes with a.c" in " ".join(out.split())
    assert "always" not in out
