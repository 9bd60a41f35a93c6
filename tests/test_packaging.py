"""An editable install finds any folder, but a wheel holds only those that are listed."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_package_is_listed():
    tool = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]
    found = {
        ".".join([name, *path.parent.relative_to(ROOT / folder).parts])
        for name, folder in tool["setuptools"]["package-dir"].items()
        for path in (ROOT / folder).rglob("*.py")
    }
    assert found == set(tool["setuptools"]["packages"])
