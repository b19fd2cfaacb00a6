import pytest

from tests.support.editor_store import EditorStore, terminal, user
from tests.support.leaks import BOTH, ENV, codex_chat, gemini_files, printing, swept
from tests.support.planted import GITHUB, PLAIN
from tests.support.project import write_files


@pytest.mark.parametrize(
    "place", [".codex/worktrees/1a2b/shop", ".cursor/worktrees/shop/a1b", "elsewhere/fix"]
)
@pytest.mark.parametrize("assistant", ["claude-code", "codex", "gemini-cli", "cursor"])
def test_a_chat_in_a_worktree_counts_even_once_that_is_removed(shop, home, assistant, place):
    tree = home / place
    shop.git("worktree", "add", "-q", str(tree))
    if assistant == "claude-code":
        printing(tree, ENV).save(home)
    elif assistant == "codex":
        write_files(home, {".codex/sessions/rollout-a.jsonl": codex_chat(tree, ENV)})
    elif assistant == "gemini-cli":
        write_files(home / ".gemini/tmp/tree", gemini_files(tree, ENV))
    else:
        EditorStore(tree).chat("one", [user(), terminal("cat .env", output=ENV)])
    assert swept(shop) == BOTH
    shop.git("worktree", "remove", str(tree))
    assert swept(shop) == BOTH


def test_a_removed_worktree_had_keys_of_its_own(shop, home):
    printing(shop.root.with_name(f"{shop.root.name}-fix"), f"API_KEY={PLAIN}\n").save(home)
    assert swept(shop) == (1, [("API_KEY", None, None)])


def test_the_chats_of_other_deleted_folders_are_counted(shop, home):
    printing(shop.root, "a.txt", "ls").save(home)
    printing(home / "gone", f"TOKEN={GITHUB}\n").save(home, "other")
    result = shop.run("leaks")
    assert (result.code, "left out 1 chat from folders that are gone" in " ".join(result.out.split())) == (
        0,
        True,
    )
