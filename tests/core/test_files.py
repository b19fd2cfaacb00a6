import os
import stat
from types import SimpleNamespace

from seeit.core.files import is_link_status
from tests.support.project import posix_only


@posix_only
def test_a_pipe_as_the_file_itself_is_not_waited_for(repo):
    os.mkfifo("pipe")
    assert repo.answer("pipe", "--prompt", "find some_symbol", "--mention", "pipe")["access"] == "findable"


def test_a_junction_is_a_link():
    """The tags are those of winnt.h: a mount point, and a file that OneDrive keeps."""
    tags = {0xA0000003: True, 0x9000001A: False}
    assert {
        tag: is_link_status(SimpleNamespace(st_mode=stat.S_IFDIR, st_reparse_tag=tag)) for tag in tags
    } == tags
