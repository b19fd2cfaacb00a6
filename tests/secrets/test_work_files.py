"""A file that people work on stays readable, though it holds a key."""

import pytest

from tests.support.planted import PLAIN


@pytest.mark.parametrize("start", ["kind: {}\napiVersion: v1\n", "apiVersion: v1\nkind: {}\n"])
@pytest.mark.parametrize(("kind", "is_blocked"), [("Pod", False), ("Secret", True)])
def test_the_kind_of_a_kubernetes_resource_may_be_on_any_line(repo, start, kind, is_blocked):
    repo.write({"app.yaml": f"{start.format(kind)}password: tidal47Kmarsh9\n"})
    repo.run("protect", "--write")
    assert (repo.answer("app.yaml")["access"] == "blocked") == is_blocked


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docker-compose.yml", f"environment:\n  DB_PASSWORD: {PLAIN}\n"),
        ("Dockerfile", f"ENV API_KEY {PLAIN}\n"),
        ("k8s/web.yaml", f"apiVersion: apps/v1\nkind: Deployment\ntoken: {PLAIN}\n"),
        ("main.tf", f'password = "{PLAIN}"\n'),
        ("docs/deploy.md", f"API_KEY={PLAIN}\n"),
        (".github/workflows/ci.yml", f"token: {PLAIN}\n"),
        ("application.yml", "".join(f"size{number}: 1\n" for number in range(40)) + f"password: {PLAIN}\n"),
    ],
    ids=range(7),
)
def test_protect_leaves_a_file_that_people_work_on(repo, path, text):
    report = repo.commit({path: text}).json("protect", "--write")
    assert ([secret["path"] for secret in report["left_readable"]], report["secrets"]) == ([path], [])
    assert repo.answer(path)["access"] != "blocked"
    assert "git rm" not in " ".join(repo.run(path).out.split())
