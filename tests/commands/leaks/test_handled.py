import re
import sys

from tests.support.leaks import ENV, printing, swept
from tests.support.planted import GITHUB, PASSWORD, PLAIN
from tests.support.project import write_files

if sys.version_info >= (3, 14):
    pass
else:
    pass


def test_a_rotated_key_can_be_marked_as_handled(shop, home):
    printing(shop.root, ENV).save(home)
    first, second = (key["fingerprint"] for key in shop.json("leaks")["keys"])
    shop.write({".env": f"STRIPE_KEY={GITHUB}\nDB_PASSWORD=harbor52Lwick\n"})
    write_files(home, {".config/seeit/config.toml": "# Mine.\n"})
    assert swept(shop, "--handled", first) == (1, [("DB_PASSWORD", None, None)])
    assert swept(shop, "--handled", second.upper()) == swept(shop) == (0, [])
    assert (home / ".config/seeit/config.toml").read_text().startswith("# Mine.\n")
    refused = shop.run("leaks", "--handled", PASSWORD)
    assert (refused.code, PASSWORD in refused.err) == (2, False)


def test_a_fingerprint_cannot_be_worked_out_without_the_users_salt(shop, home):
    printing(shop.root, ENV).save(home)
    first, again = ([key["fingerprint"] for key in shop.json("leaks")["keys"]] for _ in range(2))
    (home / ".config/seeit/fingerprint-salt").unlink()
    assert first == again != [key["fingerprint"] for key in shop.json("leaks")["keys"]]


def test_the_job_ends_once_each_key_is_handled_by_name(shop, home):
    chat = printing(shop.root, ENV)
    chat.add("user", "again")
    chat.read(".env", first=1, count=1)
    chat.save(home)
    assert swept(shop, "--handled", "STRIPE_KEY") == (1, [("DB_PASSWORD", ".env", 3)])
    assert swept(shop, "--handled", "db_password") == (0, [])
    assert swept(shop.write({".env": f"STRIPE_KEY={PLAIN}\n"})) == (0, [])
    stored = (home / ".config/seeit/config.toml").read_text()
    assert (len(re.findall(r'"[0-9a-f]{10}"', stored)), "STRIPE" in stored) == (2, False)


def test_a_file_is_handled_for_the_chats_so_far(shop, home):
    text = "name,city\nthe first customer of the shop,Lisbon\n"
    shop.write(
        {"people.csv": text, ".claude/settings.json": '{"permissions": {"deny": ["Read(people.csv)"]}}'}
    )
    printing(shop.root, text, "cat people.csv").save(home)
    assert [shop.run("leaks", *options).code for options in ((), ("--handled", "people.csv"), ())] == [
        1,
        0,
        0,
    ]
    printing(shop.root, text, "cat people.csv").save(home, "later")
    assert shop.run("leaks").code == 1


def test_a_name_of_two_keys_or_of_none_marks_nothing(shop, home):
    other = f"DB_PASSWORD={PLAIN}\n"
    printing(shop.write({"api/.env": other}).root, ENV + other, "cat .env api/.env").save(home)
    twice, unknown = (
        shop.run("leaks", "--handled", "STRIPE_KEY", "--handled", name) for name in ("DB_PASSWORD", PASSWORD)
    )
    assert (twice.code, "2 keys are named DB_PASSWORD" in twice.err) == (2, True)
    assert (unknown.code, PASSWORD in unknown.out + unknown.err) == (2, False)
    assert shop.json("leaks")["handled_keys"] == []
