from tests.support.settings import BLOCK


def test_a_negation_is_alive_however_late_its_folder_is_reopened(repo):
    others = "".join(f"!other{number}\n" for number in range(60))
    lines = f"{others}/apps/*\n!/apps/web/\n/apps/web/*\n!/apps/*/main.py\n"
    repo.write({".gitignore": lines}).touch("apps/web/main.py")
    assert "apps/web/main.py" in repo.git("ls-files", "--others", "--exclude-standard")
    assert "dead-negation" not in dict(repo.rules())


def test_a_wide_negation_is_tried_with_every_guarded_name(repo):
    guards = "".join(f"host{number}.pem\n" for number in range(30))
    repo.write({BLOCK: f"{guards}id_rsa\n!deploy/*_r*a\n"})
    assert repo.access(["id_rsa", "deploy/id_rsa"]) == {"id_rsa": "blocked", "deploy/id_rsa": "findable"}
    assert "reopened-secret" in dict(repo.rules())


def test_a_nested_negation_that_may_reopen_a_secret(repo):
    repo.commit({".cursorignore": ".env*\n", ".gitignore": ".env*\n"})
    repo.write({"app/.cursorignore": "!.env*\n"}).git("add", "-A")
    messages = [
        finding["message"] for finding in repo.findings("--staged") if finding["rule"] == "reopened-secret"
    ]
    assert "may reopen app/.env" in str(messages)
