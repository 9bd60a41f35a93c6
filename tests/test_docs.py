"""The docs' code runs, and their links lead somewhere."""

import re
import runpy
import shlex
import shutil
from itertools import pairwise
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import pytest

import wavecred as wc
from wavecred.commands import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, code in enumerate(re.findall(rf"```{language}\n(.*?)```", read(page), re.S))
    ]


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    yield tmp_path
    plt.close("all")


@pytest.mark.parametrize("code", blocks("python"))
def test_python_blocks_run(code, scratch):
    exec(code, {})


@pytest.mark.parametrize("code", blocks("sh"))
def test_commands_run_and_write_what_they_name(code, scratch):
    # Setting up an environment is left to CI, which does it on every run.
    for line in re.findall(r"(?:^|\.venv/bin/)wavecred (.*)", code, re.M):
        words = shlex.split(line)
        assert main(words) == 0
        for option, value in pairwise(words):
            if option in ("--out", "--plot") and value != "-":
                assert (scratch / value).stat().st_size > 0


@pytest.mark.parametrize(
    ("script", "pictures"),
    [("first_band.py", {"band", "spike"}), ("real_data.py", {"warming", "co2", "spectrum"})],
)
def test_examples_draw_their_pictures(script, pictures, scratch, monkeypatch):
    monkeypatch.setattr("sys.argv", [script])
    runpy.run_path(f"examples/{script}", run_name="__main__")
    assert {path.stem for path in scratch.glob("*.png")} == pictures


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(path), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_reference_lists_every_public_name():
    reference = read(ROOT / "docs" / "reference.md")
    assert [name for name in wc.__all__ if f"wc.{name}" not in reference] == []
