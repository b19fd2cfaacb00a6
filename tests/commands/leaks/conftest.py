import pytest

from tests.support.leaks import ENV


@pytest.fixture
def shop(repo):
    return repo.commit({".gitignore": ".env\n"}).write({".env": ENV})
