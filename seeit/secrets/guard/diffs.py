"""Git's diffs. Each names its file, so an old version is judged as the file itself would be."""

import re
from collections.abc import Iterator

from seeit.secrets.guard.choosing import to_mask
from seeit.secrets.guard.masks import Hidden
from seeit.secrets.guesses import guesses_in
from seeit.secrets.keys import keys_in
from seeit.secrets.names import is_in_a_secrets_folder, looks_secret
from seeit.secrets.origins import has_samples, origin_of

_DIFF = r"""(?x) diff[ ]--git[ ]a/ (?P<path>\S+) [ ]b/ (?P=path) \n
    (?: (?: index | new[ ]file | deleted[ ]file | --- | \+\+\+ ) [ ].*\n )*+
    (?P<lines> (?: [-+@ \\] .*\n )++ )"""


def without_samples(text: str) -> str:
    """A text without the changes to tests and examples, whose old keys are as made up as today's."""
    return re.sub(_DIFF, lambda diff: "" if has_samples(diff["path"]) else diff[0], text)


def keys_of_secret_files(text: str) -> Iterator[Hidden]:
    for diff in re.finditer(_DIFF, text):
        path = diff["path"]
        if (looks_secret(path) or is_in_a_secrets_folder(path)) and not has_samples(path):
            for side in "-+":
                version = "".join(re.findall(rf"(?m)^[{side} ](.*\n)", diff["lines"]))
                for key in keys_in(version, origin_of(path, is_secret_file=True), [guesses_in]):
                    yield from to_mask(key, is_in_a_secret_file=True)
