"""All that is known of an assistant is in its own folder."""

import re

import pytest

from tests.support.project import CHECKOUT

VENDORS = re.compile(r"(?i)cursor|claude|gemini|codex|copilot|transcript")


@pytest.mark.parametrize(
    "package",
    ["advice", "chats", "ignore", "parsers", "presence", "report", "search", "surveys", "workspace"],
)
def test_a_shared_package_names_no_vendor(package):
    files = list((CHECKOUT / "seeit" / package).rglob("*.py"))
    assert files
    assert [file.name for file in files if VENDORS.search(file.read_text(encoding="utf-8"))] == []


def test_no_module_imports_a_vendors_folder_from_outside_it():
    vendors = [path.parent for path in (CHECKOUT / "seeit/assistants").glob("*/__init__.py")]
    assert len(vendors) > 1
    outsiders = [
        (vendor.name, file.name)
        for file in (CHECKOUT / "seeit").rglob("*.py")
        for vendor in vendors
        if vendor not in file.parents
        and re.search(rf"seeit\.assistants(\.| import .*\b){vendor.name}\b", file.read_text(encoding="utf-8"))
    ]
    assert outsiders == []
