"""What holds for the project as a whole: its layers, its examples and its packaging."""

import ast
import doctest
import importlib
import json
import os
import re
import shlex
import shutil
import site
import subprocess
import sys
import urllib.request
import venv
from collections import Counter
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import networkx as nx
import pytest
from driving import running_server

from eigenlens.components.cli import main
from eigenlens.core import limits

ROOT = Path(__file__).parents[1]
SOURCES = sorted(
    [ROOT / "__init__.py", *ROOT.glob("core/**/*.py"), *ROOT.glob("components/**/*.py")]
)
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]


def page_name(page):
    return page.relative_to(ROOT).as_posix().removeprefix("docs/")


def module_name(path):
    return ".".join(["eigenlens", *path.relative_to(ROOT).with_suffix("").parts]).removesuffix(
        ".__init__"
    )


MODULES = {module_name(path): path for path in SOURCES}


def blocks(text, language):
    return tuple(re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S))


def example_pages():
    """Today's pages, and those of release 0.1.0 whose examples have changed since."""
    released = (ROOT / "tests" / "released_examples.md").read_text(encoding="utf-8")
    texts = {f"0.1.0-{text.split()[0]}": text for text in released.split("\n## ")[1:]}
    texts |= {page_name(page): page.read_text(encoding="utf-8") for page in PAGES}
    named = {(blocks(text, "python"), blocks(text, "console")): n for n, text in texts.items()}
    return [pytest.param(*examples, id=name) for examples, name in named.items() if any(examples)]


def imported_by(path):
    """The modules that a file names, inside functions and for type checking too."""
    package = ".".join(["eigenlens", *path.relative_to(ROOT).parent.parts])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for name in (f"{base}.{alias.name}" for alias in node.names):
                yield name if name in MODULES else base


@cache
def imports():
    """Pairs of files, the first of which imports the second."""
    return {
        (path.relative_to(ROOT), MODULES[name].relative_to(ROOT))
        for path in SOURCES
        for name in imported_by(path)
        if name in MODULES
    }


def room_of(path):
    """The file or folder, directly inside core or components, that holds a file."""
    return "/".join(path.parts[:2])


def documented_layers():
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d+) \| (.*?) \|", text, re.M)
    return {room: int(layer) for layer, rooms in rows for room in re.findall("`(.*?)/?`", rooms)}


def test_core_imports_nothing_of_the_page():
    for path in (ROOT / "core").rglob("*.py"):
        tops = {name.removeprefix("eigenlens.").split(".")[0] for name in imported_by(path)}
        assert not tops & {"dash", "plotly", "flask", "components"}, path


def test_the_architecture_page_matches_the_tree():
    assert set(documented_layers()) == {room_of(path.relative_to(ROOT)) for path in SOURCES}
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    named = re.findall(r"`((?:core|components|assets|tests|docs)/[\w/.]*)`", text)
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_nothing_imports_from_a_higher_layer():
    layer = documented_layers()
    assert [pair for pair in imports() if layer[room_of(pair[0])] < layer[room_of(pair[1])]] == []


def test_no_files_or_folders_import_each_other():
    """An import counts between the two entries of the folder where the files' paths part."""
    entries = nx.DiGraph()
    for user, used in imports():
        depth = len(Path(os.path.commonpath([user, used])).parts) + 1
        entries.add_edge("/".join(user.parts[:depth]), "/".join(used.parts[:depth]))
    assert next(nx.simple_cycles(entries), None) is None


def test_no_two_files_share_a_name():
    names = Counter(path.name for path in SOURCES)
    assert [name for name, count in names.items() if count > 1] == ["__init__.py"]


def test_no_module_only_forwards_names():
    for path in SOURCES:
        body = ast.parse(path.read_text(encoding="utf-8")).body
        own = [n for n in body if not isinstance(n, ast.Import | ast.ImportFrom | ast.Expr)]
        assert own or path.name == "__init__.py", path


@pytest.mark.parametrize(
    "name", [module_name(path) for path in SOURCES if ">>>" in path.read_text(encoding="utf-8")]
)
def test_docstring_examples(name):
    result = doctest.testmod(importlib.import_module(name))
    assert (result.failed, result.attempted > 0) == (0, True)


@pytest.mark.parametrize(("python", "console"), example_pages())
def test_the_manual_s_examples_run(python, console, senate, migration, tmp_path, monkeypatch):
    """`python` blocks share one namespace a page; `console` blocks hold `$ eigenlens` commands."""
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for code in python:
        if ">>>" in code:
            example = doctest.DocTestParser().get_doctest(code, names, "example", None, 0)
            assert doctest.DocTestRunner().run(example, clear_globs=False).failed == 0
            names = example.globs
        else:
            exec(code, names)
    for line in re.findall(r"^\$ eigenlens (.*)", "".join(console), re.M):
        with pytest.raises(SystemExit) as ended:
            main(shlex.split(line, comments=True))
        assert not ended.value.code, line


def links_of(page):
    """The file and the anchor of each link that stays inside the project."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in links]


def anchors_of(page):
    """The anchors that GitHub gives to a page's headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_the_manual_s_links_lead_somewhere(page):
    for file, anchor in links_of(page):
        assert file.exists(), file
        assert not anchor or anchor in anchors_of(file), f"{file}#{anchor}"


def test_the_readme_links_to_every_page():
    linked = {file for file, _ in links_of(ROOT / "README.md")}
    assert [page.name for page in PAGES if page.resolve() not in linked] == ["README.md"]


def test_the_source_names_only_pages_that_exist():
    for path in SOURCES:
        for name in re.findall(r"docs/[\w/-]+\.md", path.read_text(encoding="utf-8")):
            assert (ROOT / name).exists(), path


def test_the_quick_set_names_tests_that_exist():
    for line in (ROOT / "tests" / "quick.txt").read_text(encoding="utf-8").split():
        file, _, test = line.partition("::")
        assert f"def {test or 'test_'}" in (ROOT / file).read_text(encoding="utf-8"), line


def test_the_manual_states_every_limit():
    table = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    for name in filter(str.isupper, vars(limits)):
        value = getattr(limits, name)
        stated = f"{value // 2**20:,} MB" if name.endswith("BYTES") else f"{value:,}"
        assert re.search(rf"\| {stated} \| `{name}`", table), name


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_works_outside_the_checkout(way, tmp_path, unavailable):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        unavailable("needs git, and a clone")

    def run(*command, cwd=tmp_path):
        return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout

    # The libraries are borrowed from this environment; its editable Eigenlens is not.
    venv.create(tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    libraries = next((tmp_path / "env").rglob("site-packages"))
    (libraries / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    options = ("--no-deps", "--no-build-isolation", "--no-index", "--quiet")
    package = f"git+{ROOT.as_uri()}"
    if way == "wheel":
        run("git", "clone", "--quiet", ROOT, "clone")
        run(sys.executable, "-m", "pip", "wheel", *options, "./clone")
        package = next(tmp_path.glob("*.whl"))
    run(scripts / "python", "-m", "pip", "install", "--ignore-installed", *options, package)

    installed = {
        path.relative_to(libraries / "eigenlens").as_posix()
        for path in libraries.glob("eigenlens/**/*")
    }
    assert (
        set(
            run(
                "git",
                "ls-files",
                "__init__.py",
                "core",
                "components",
                "assets",
                "py.typed",
                cwd=ROOT,
            ).split()
        )
        <= installed
    )
    assert str(libraries) in run(
        scripts / "python", "-c", "import eigenlens as el; el.show; print(el.__file__)"
    )
    assert (
        json.loads(run(scripts / "eigenlens", "spectrum", "twolevel", "--json"))["transition"] == 5
    )
    with running_server(command=[scripts / "eigenlens"]) as server:
        for path in ("", "assets/js/marks.js", "api/outlines", "_dash-layout"):
            with urllib.request.urlopen(server.address + path) as reply:
                assert reply.status == 200
