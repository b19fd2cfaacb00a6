import pytest

from tests.support.settings import FOR_ALL


@pytest.fixture
def locked(repo):
    repo.commit({".env": "A=1\n", "web/.env.local": "B=2\n", "src/a.ts": ""}).run(
        "protect", "--write", *FOR_ALL
    )
    return repo.commit()
