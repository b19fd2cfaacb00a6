"""A mask clears only what it shows. The conformance suite has the real stores."""

import pytest

from seeit.assistants.chats.text.masks import masks_with_a_note
from seeit.assistants.chats.tool_calls import REPLACED
from seeit.assistants.hooks import Answer, in_place_of_the_output
from seeit.secrets.guard.masks import NOTE
from seeit.secrets.keys import keys_in
from seeit.secrets.origins import Origin
from tests.support.claude_chat import started_chat
from tests.support.codex_chat import said, save_codex_chat
from tests.support.leaks import BOTH, ENV, printing, swept
from tests.support.planted import PASSWORD, STRIPE

HALF_MASKED = ENV.replace(STRIPE, "[seeit:STRIPE_KEY]")
MASKED = HALF_MASKED.replace(PASSWORD, "[seeit:DB_PASSWORD]") + NOTE
ONE = (1, [("DB_PASSWORD", ".env", 3)])
STOP = {"type": "hook_stopped_continuation", "hookEvent": "PostToolBatch"}


def leaks_of(project):
    return project.run("leaks", "--format", "json").json


def advice_on(project, path):
    answer = project.run(path, "--assistant", "claude-code", "--format", "json").json["files"][0]
    return answer["verdict"], any("Rotate" in advice["message"] for advice in answer["advice"])


def test_the_readers_know_the_guards_words():
    assert in_place_of_the_output(Answer(), "")["reason"].startswith(REPLACED)
    assert masks_with_a_note(f"[seeit:A] {NOTE}\n[seeit:B]\n") == {"[seeit:A]"}


def test_masked_keys_are_counted(shop, home):
    printing(shop.root, MASKED).save(home)
    result = shop.run("leaks")
    assert result.code == 0
    assert "at least 2 keys" in result.out
    assert "text of .env was sent without the keys" in result.out


def test_a_plain_setting_beside_masks_is_no_key(shop, home):
    shop.write({".env": f"BRAND=shopfront\n{ENV}"})
    printing(shop.root, f"BRAND=shopfront\n{MASKED}").save(home)
    assert swept(shop) == (0, [])


def test_a_password_that_the_guard_missed_gets_no_all_clear(shop, home):
    comment = "# old login: root / Winter24Berlin\n"
    shop.write({".env": comment + ENV})
    printing(shop.root, comment + MASKED).save(home)
    assert shop.run("leaks").code == 1


def test_a_key_beside_a_mask_has_leaked(shop, home):
    printing(shop.root, HALF_MASKED + NOTE).save(home)
    assert swept(shop) == ONE
    assert leaks_of(shop)["keys_kept_back"] == 1
    assert advice_on(shop, ".env") == ("present", True)


def test_a_mask_clears_no_other_chat(shop, home):
    printing(shop.root, MASKED).save(home, "guarded")
    printing(shop.root, ENV).save(home, "earlier")
    assert swept(shop) == BOTH
    assert leaks_of(shop)["keys_kept_back"] == 0


def test_a_mask_clears_no_other_read_of_the_turn(shop, home):
    chat = started_chat(shop.root)
    chat.read(".env", output=MASKED)
    chat.read(".env", output=None)
    chat.save(home)
    assert [leak["path"] for leak in leaks_of(shop)["leaks"]] == [".env"]
    assert advice_on(shop, ".env") == ("present", True)


@pytest.mark.parametrize(
    ("command", "more"), [("cat .env; base64 .env", "UE9SVD0z"), ("cat .env; cut -c12-31 .env", STRIPE[:20])]
)
def test_a_key_in_another_form_is_not_cleared(shop, home, command, more):
    printing(shop.root, f"{MASKED}\n{more}", command).save(home)
    assert [leak["path"] for leak in leaks_of(shop)["leaks"]] == [".env"]
    assert advice_on(shop, ".env") == ("present", True)


def test_a_blocked_file_has_leaked_its_other_text(shop, home):
    rows = "name,street\nAda Quill,12 Orchard Row in Tetbury\nAPI_KEY={}\n"
    deny = '{"permissions": {"deny": ["Read(.env)", "Read(people.csv)"]}}'
    shop.write({"people.csv": rows.format(STRIPE), ".claude/settings.json": deny})
    chat = printing(shop.root, MASKED)
    chat.call("Bash", {"command": "cat people.csv"}, output=rows.format("[seeit:API_KEY]"))
    chat.save(home)
    result = shop.run("leaks")
    assert (result.code, "Rotate" in result.out) == (1, False)
    assert [leak["path"] for leak in leaks_of(shop)["leaks"]] == ["people.csv"]
    assert advice_on(shop, ".env") == advice_on(shop, "people.csv") == ("leaked", False)


@pytest.mark.parametrize(
    ("later", "code"),
    [
        ({"type": "user", "message": {"content": "<command-name>/clear</command-name>"}}, 0),
        ({"type": "user", "message": {"content": "Go on."}}, 1),
        ({"type": "assistant", "message": {"content": "Done."}}, 1),
        ({"type": "system", "subtype": "compact_boundary"}, 1),
        ({"type": "api-request", "uuid": None}, 1),
        ({"type": "api-request-blob", "uuid": None, "message": PASSWORD}, 2),
    ],
)
def test_what_follows_a_stopped_turn_decides(shop, home, later, code):
    chat = printing(shop.root, ENV)
    chat.add("attachment", attachment=STOP)
    chat.add(later["type"], **later)
    chat.save(home)
    assert swept(shop)[0] == code


@pytest.mark.parametrize(
    ("later", "code"),
    [
        ([], 1),
        ([("event_msg", {"type": "task_complete"})], 0),
        ([("event_msg", {"type": "task_complete", "error": {"message": "no answer"}})], 1),
        ([said("Hello."), ("event_msg", {"type": "task_complete"})], 1),
    ],
)
def test_instructions_are_unsent_only_if_their_task_ended_without_a_prompt(shop, home, later, code):
    start = [("session_meta", {"id": "one", "cwd": str(shop.root)}), ("event_msg", {"type": "task_started"})]
    save_codex_chat(home, *start, said(f"# AGENTS.md instructions\n{ENV}"), *later)
    assert swept(shop)[0] == code


@pytest.mark.parametrize("is_secret_file", [False, True])
@pytest.mark.parametrize("mask", ["[seeit:S3_KEY2]", "[seeit:github-token]"])
@pytest.mark.parametrize(
    "form",
    ["https://{}@github.com/a", "https://{}:x-oauth-basic@host", "redis://:{}@host:1", "DB_PASSWORD={}"],
)
def test_a_mask_is_no_key(form, mask, is_secret_file):
    keys = keys_in(form.format(mask), Origin(is_secret_file=is_secret_file))
    assert [key.value for key in keys if key.value != "x-oauth-basic"] == []


def test_a_password_after_a_masked_user_is_found():
    keys = keys_in(f"postgres://[seeit:USER]:{PASSWORD}@db/shop", Origin())
    assert [key.value for key in keys] == [PASSWORD]
