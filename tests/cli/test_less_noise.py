"""Each thing is said once, and an answer says what to do next."""

import json

import pytest

from tests.support.project import needs_git, posix_only

ALL = ("--assistant", "all")


@pytest.fixture
def locked(repo):
    repo.commit({".env": "A=1\n", "web/.env.local": "B=2\n", "src/a.ts": ""}).run("protect", "--write", *ALL)
    return repo.commit()


def test_a_scan_points_to_the_check(repo):
    assert "`seeit check`" in repo.touch("a.png", "src/a.ts").run("scan").out


def test_a_findable_file_has_its_reasons_and_rules_with_several_assistants(repo):
    repo.write({"src/a.ts": "", ".cursor/rules/style.mdc": "---\nglobs: src/**\n---\nUse tabs.\n"})
    shown = repo.run("src/a.ts", *ALL).out
    assert shown.count("Nothing excludes it") == shown.count(".cursor/rules/style.mdc") == 1


def test_a_moved_secret_is_one_row(locked):
    locked.git("mv", "web/.env.local", "web/vars.txt")
    assert locked.run("diff").out.count("a secret, now readable") == 1


def test_a_line_that_is_removed_for_all_is_one_finding_with_one_remedy(locked):
    for name in (".cursorignore", ".geminiignore"):
        locked.write({name: ""})
    locked.write({".claude/settings.json": "{}\n"}).git("add", "-A")
    findings = locked.findings("--staged")
    assert len(findings) == 1
    assert locked.run("diff").out.count("web/.env.local") == 1


def test_a_submodule_that_is_not_touched_is_not_named(repo):
    repo.commit({"a.txt": ""})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/lib")
    (repo.root / "vendor/lib").mkdir(parents=True)
    repo.git("commit", "-qm", "submodule")
    result = repo.write({".cursorignore": "a.txt\n"}).run("diff")
    assert ("a.txt" in result.out, "vendor/lib" in result.out + result.err) == (True, False)


def test_a_clean_run_of_the_hook_prints_nothing(locked):
    locked.write({"src/a.ts": "export {}\n"}).git("add", "-A")
    assert locked.run("check", "--staged") == (0, "", "")


def test_a_report_names_the_open_secret_and_what_is_blocked(repo):
    repo.commit({".gitignore": ".env\n", ".cursorignore": "*.pem\n", "deploy/server.pem": ""})
    report = repo.write({"apps/web/.env": "A=1\n"}).run("check", "--format", "markdown").out
    assert "apps/web/.env" in report
    assert "deploy/server.pem" in report


@posix_only
@needs_git
def test_tracked_links_to_a_secret_that_comes_later_are_blocked(repo):
    repo.write({".env.example": "A=\n", ".cursorignore": "!.env.example\n", "apps/web/a.ts": ""})
    (repo.root / "apps/web/.env").symlink_to("../../.env")
    assert repo.commit().run("protect", "--write").code == 0
    assert repo.read(".cursorignore").count("!.env.example") == 1
    access = repo.write({".env": "A=1\n"}).access([".env", "apps/web/.env", ".env.example"])
    assert [path for path in access if access[path] == "blocked"] == [".env", "apps/web/.env"]


def test_a_name_that_two_files_have_gives_both(repo):
    shown = repo.touch("a/sourceDir.ts", "b/sourceDir.ts").run("sourceDir.ts").out
    assert "NO SUCH FILE" not in shown
    assert "a/sourceDir.ts" in shown
    assert "b/sourceDir.ts" in shown


def test_a_mistyped_path_gets_its_suggestion_and_no_recipe(repo):
    shown = repo.write({"src/build.ts": "", ".cursorignore": "src/\n"}).run("src/biuld.ts").out
    assert ("Did you mean src/build.ts?" in shown, "!" in shown) == (True, False)


def test_a_word_that_is_meant_as_a_command_is_an_error_unless_it_is_a_file(repo):
    result = repo.run("status")
    assert (result.code, result.out, "`seeit overview`" in result.err) == (2, "", True)
    assert (
        json.loads(repo.touch("status").run("status", "--format", "json").out)["files"][0]["path"] == "status"
    )


def test_the_tree_fits_a_screen_and_has_a_legend(repo):
    paths = [f"app{a}/part{b}/{name}" for a in range(12) for b in range(10) for name in ("a.ts", "a.png")]
    shown = repo.touch(*paths).run("scan", "--tree").out
    assert len(shown.splitlines()) <= 40
    assert ("a.png" in shown, "app11/" in shown, "hidden: skipped by search" in shown) == (False, True, True)
    assert "part9/" in repo.run("scan", "--tree", "--depth", "2").out


def test_a_mistyped_path_is_one_answer_where_the_assistants_would_differ(repo):
    shown = repo.touch("img/logo.png").run("img/lgoo.png", *ALL).out
    assert shown.startswith("img/lgoo.png  NO SUCH FILE")
    assert shown.count("Did you mean img/logo.png?") == 1
