import pytest

from tests.support.settings import FOR_ALL


def test_the_end_of_a_path_lists_its_matches_and_one_match_is_answered(repo):
    repo.write({".cursorignore": "vault/\n"}).touch("vault/db/prod.yml", "app/prod.yml", "app/xprod.yml")
    assert repo.answer("prod.yml")["candidates"] == [
        {"path": "app/prod.yml", "access": "findable"},
        {"path": "vault/db/prod.yml", "access": "blocked"},
    ]
    assert "vault/db/prod.yml  BLOCKED" in repo.run("db/prod.yml").out
    assert not any("FINDABLE" in repo.run(typed).out for typed in ("db/prod.yml", "prod.yml", "nothing"))


@pytest.mark.parametrize("typed", ["web-app", "@web-app"])
def test_a_name_without_its_extension_gets_a_suggestion(repo, typed):
    assert "Did you mean docs/web-app.txt?" in repo.touch("docs/web-app.txt").run(typed).out


def test_a_name_that_two_files_have_gives_both(repo):
    shown = repo.touch("a/sourceDir.ts", "b/sourceDir.ts").run("sourceDir.ts").out
    assert "NO SUCH FILE" not in shown
    assert "a/sourceDir.ts" in shown
    assert "b/sourceDir.ts" in shown


def test_a_mistyped_path_gets_its_suggestion_and_no_recipe(repo):
    shown = repo.write({"src/build.ts": "", ".cursorignore": "src/\n"}).run("src/biuld.ts").out
    assert ("Did you mean src/build.ts?" in shown, "!" in shown) == (True, False)


def test_a_mistyped_path_is_one_answer_where_the_assistants_would_differ(repo):
    shown = repo.touch("img/logo.png").run("img/lgoo.png", *FOR_ALL).out
    assert shown.startswith("img/lgoo.png  NO SUCH FILE")
    assert shown.count("Did you mean img/logo.png?") == 1


def test_a_near_miss_suggests_the_real_path(repo):
    repo.touch("lib/session.py")
    for typed in ("lib/sesion.py", "lob/Session.py", "session.py"):
        assert repo.answer(typed)["advice"][0]["message"] == "Did you mean lib/session.py?"
