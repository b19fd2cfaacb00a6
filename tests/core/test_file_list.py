import os
from random import Random

import pytest

from seeit.core.file_list import FileList

PIECES = ["env", "ENV", "a", "É", "İ", "\t", " ", "\n", "/", "/", ".", "100644"]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("fragments", [("env",), ("100644", "é"), ("a\te",)])
def test_a_search_of_names_finds_what_a_loop_finds(seed, fragments):
    random = Random(seed)
    drawn = ("".join(random.choices(PIECES, k=random.randint(1, 6))) for _ in range(2000))
    paths = sorted({path for path in drawn if "" not in path.split("/")}, key=os.fsencode)
    files = FileList(b"".join(b"100644 0a1b 0\t%b\0" % os.fsencode(path) for path in paths))
    for folder in ("", "a/"):
        below = [path.removeprefix(folder) for path in paths if path.startswith(folder)]
        expected = [
            path for path in below if any(fragment in path.split("/")[-1].lower() for fragment in fragments)
        ]
        assert files.under(folder).named(*fragments) == sorted(expected)
