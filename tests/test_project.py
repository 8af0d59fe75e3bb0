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
from pathlib import Path

import pytest
from driving import running_server

from eigenlens.components.cli import main
from eigenlens.core import limits

ROOT = Path(__file__).parents[1]
SOURCES = sorted(path for part in ("core", "components") for path in (ROOT / part).rglob("*.py"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def module_name(path):
    return ".".join(["eigenlens", *path.relative_to(ROOT).with_suffix("").parts]).removesuffix(
        ".__init__"
    )


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def test_core_imports_nothing_of_the_page():
    for path in (ROOT / "core").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]
                parts = {name.removeprefix("eigenlens.").split(".")[0] for name in names}
                if getattr(node, "level", 0) in range(1, len(path.relative_to(ROOT).parts)):
                    continue  # a relative import that stays inside core
                assert not parts & {"dash", "plotly", "flask", "components"}, path


@pytest.mark.parametrize(
    "name", [module_name(path) for path in SOURCES if ">>>" in path.read_text(encoding="utf-8")]
)
def test_docstring_examples(name):
    result = doctest.testmod(importlib.import_module(name))
    assert (result.failed, result.attempted > 0) == (0, True)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") + blocks(page, "console")],
    ids=lambda p: p.name,
)
def test_the_manual_s_examples_run(page, senate, migration, tmp_path, monkeypatch):
    """`python` blocks share one namespace a page; `console` blocks hold `$ eigenlens` commands."""
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for code in blocks(page, "python"):
        if ">>>" in code:
            example = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            assert doctest.DocTestRunner().run(example, clear_globs=False).failed == 0
            names = example.globs
        else:
            exec(code, names)
    for line in re.findall(r"^\$ eigenlens (.*)", "".join(blocks(page, "console")), re.M):
        with pytest.raises(SystemExit) as ended:
            main(shlex.split(line, comments=True))
        assert not ended.value.code, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manual_s_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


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
        set(run("git", "ls-files", "core", "components", "assets", cwd=ROOT).split()) <= installed
    )
    assert str(libraries) in run(
        scripts / "python", "-c", "import eigenlens.core as c; print(c.__file__)"
    )
    assert (
        json.loads(run(scripts / "eigenlens", "spectrum", "twolevel", "--json"))["transition"] == 5
    )
    with running_server(command=[scripts / "eigenlens"]) as server:
        for path in ("", "assets/js/marks.js", "api/outlines", "_dash-layout"):
            with urllib.request.urlopen(server.address + path) as reply:
                assert reply.status == 200
