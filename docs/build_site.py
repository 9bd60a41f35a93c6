"""What ``mkdocs build`` generates: the home page, the API reference and the navigation."""

import importlib
import inspect
import posixpath
import re
import shutil
from pathlib import Path
from typing import Any

from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files

import wavecred
from wavecred.plots.look import Look
from wavecred.results.base import Result

ROOT = Path(__file__).parents[1]
# A page that is not named here stands before "method".
ORDER = (
    "getting-started real-data files replicates groups rates peaks seasons scales questions many "
    "sets theory * method coverage benchmarks reference api code"
)
BORROWED = {
    "README.md": "index.md",
    "CHANGELOG.md": "changelog.md",
    "CONTRIBUTING.md": "contributing.md",
    "examples/data/README.md": "example-data.md",
    "LICENSE": "licence.md",
}


@event_priority(100)
def on_config(config: Any) -> None:
    _gather_source(ROOT / "build" / "source" / "wavecred")
    order = ORDER.split()
    pages = sorted({path.stem for path in (ROOT / "docs").glob("*.md")} | {"api"})
    pages.sort(key=lambda page: order.index(page if page in order else "*"))
    home, *about = BORROWED.values()
    config.nav = [{"Home": home}, *(f"{page}.md" for page in pages), {"About": about}]


def on_files(files: Files, config: Any) -> None:
    for source, page in BORROWED.items():
        text = (ROOT / source).read_text(encoding="utf-8")
        files.append(File.generated(config, page, content=text))
    files.append(File.generated(config, "api.md", content=_api_reference()))


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    """Turn links between the repository's files into links between the site's pages."""
    origins = {name: posixpath.dirname(source) for source, name in BORROWED.items()}
    folder = origins.get(page.file.src_uri, "docs")

    def moved(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(folder, link[2]))
        if target in BORROWED or target.startswith("docs/"):
            return f"[{link[1]}]({BORROWED.get(target, target.removeprefix('docs/'))}{link[3]})"
        return link[1] if (ROOT / target).exists() else link[0]  # source code has no page

    return re.sub(r"\[([^][]*)\]\((?!\w+:)([^)#]+)([^)]*)\)", moved, markdown)


def _gather_source(package: Path) -> None:
    """Lay the four folders out as they install, which is how mkdocstrings must find them."""
    shutil.rmtree(package, ignore_errors=True)
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "api", package, ignore=caches)
    for folder in ("wavelets", "bayes", "bands"):
        shutil.copytree(ROOT / folder, package / folder, ignore=caches)


def _api_reference() -> str:
    for path in (ROOT / "api").rglob("[!_]*.py"):  # so that every result is known
        if re.search(r"^class \w+\(", path.read_text(encoding="utf-8"), re.M):
            parts = path.relative_to(ROOT / "api").with_suffix("").parts
            importlib.import_module(".".join(["wavecred", *parts]))
    public = [getattr(wavecred, name) for name in wavecred.__all__]
    classes = {*filter(inspect.isclass, public), *_descendants(Result), Look}
    sections = {
        "Functions": filter(inspect.isfunction, public),
        "Classes": sorted(classes, key=lambda item: (item not in public, item.__name__)),
        "Modules": filter(inspect.ismodule, public),
    }
    lines = ["# API"]
    for title, items in sections.items():
        lines.append(f"## {title}")
        for item in items:
            path = item.__name__ if inspect.ismodule(item) else f"{item.__module__}.{item.__name__}"
            lines.append(f"::: {path}\n    options:\n      heading_level: 3")
    return "\n\n".join(lines)


def _descendants(base: type) -> list[type]:
    found = [each for child in base.__subclasses__() for each in (child, *_descendants(child))]
    return [each for each in found if not each.__name__.startswith("_")]
