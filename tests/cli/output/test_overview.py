import json

from tests.support.leaks import ENV, printing
from tests.support.project import needs_git, posix_only
from tests.support.settings import CLAUDE


@needs_git
def test_the_overview_says_that_search_shows_a_blocked_secret(repo):
    repo.commit({CLAUDE: '{"permissions": {"deny": ["Read(.env)"]}}', ".env": ENV})
    assert "but .env can still get through a search" in repo.run().out.split("\n")[0]
    assert repo.json("overview")["secrets"][0]["searched"]


@posix_only
def test_the_overview_says_so_if_a_search_may_get_past_a_block(repo):
    settings = {
        "permissions": {"deny": ["Read(**/.env)"]},
        "sandbox": {"enabled": True, "excludedCommands": ["grep"]},
    }
    repo.write({".env": "A=b\n", CLAUDE: json.dumps(settings)})
    only = ("--assistant", "claude-code")
    assert repo.answer(".env", *only)["channels"]["search"] == "unknown"
    assert ".env may still get through a search" in repo.run("overview", *only).out.split("\n")[0]
    assert repo.json("overview", *only)["secrets"][0]["searched"] is True


def test_the_overview_does_not_sound_clean_about_chats_that_it_did_not_search(repo, home):
    shop = repo.commit({".gitignore": ".env\n"}).write({".env": ENV})
    printing(shop.root, ENV).save(home)
    shop.run("protect", "--write", "--assistant", "claude-code")
    first_paragraph = " ".join(shop.run("overview").out.partition("\n\n")[0].split())
    assert "is blocked" in first_paragraph
    assert "The chats were not searched: `seeit leaks`" in first_paragraph


def test_the_table_of_repositories_names_the_ways_round_a_block(repo, tmp_path):
    repo.commit({".env": ENV, ".cursorignore": ".env\n"})
    (tmp_path / "other").mkdir()
    out = repo.run("overview", ".", tmp_path / "other").out
    assert "In 1, there is a way round" in out
    assert "terminal, git" in out


def test_the_overview_does_not_say_that_a_missing_secret_can_be_read(repo):
    said = " ".join(repo.commit({".gitignore": ".env\n"}).run("overview").out.split())
    assert "No secret file was found, but one that is added later would not be blocked." in said
    assert "can read these secrets" not in said
