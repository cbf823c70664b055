"""The site builds, and its reference has every name that the docs and the examples show."""

import ast
import inspect
import re
import sys
import zlib
from pkgutil import resolve_name

import pytest

from tests.release.installs import ROOT, run

#: The architecture is for contributors, and names private parts too.
PAGES = {ROOT / "README.md", *(ROOT / "docs").rglob("*.md")} - {ROOT / "docs/architecture.md"}
TEXT = "\n".join(page.read_text("utf-8") for page in PAGES if page.parent.name != "reference")
BLOCKS = re.findall(r"^```(?:py|python)\n(.*?)^```", TEXT, re.M | re.S)
CODE = [*BLOCKS, *(file.read_text("utf-8") for file in (ROOT / "examples").rglob("*.py"))]
INLINE = re.findall(r"`([^`\n]+)`", TEXT)
PACKAGES = (
    "tabletop_envs",
    "tabletop_envs.core",
    "tabletop_envs.core.drawing",
    "tabletop_envs.runtime",
    "tabletop_agents",
)


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    """The dotted names in the built site's inventory."""
    site = tmp_path_factory.mktemp("site")
    run(sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", site, cwd=ROOT)
    *_, packed = (site / "objects.inv").read_bytes().split(b"\n", 4)
    return {line.split()[0] for line in zlib.decompress(packed).decode().splitlines()}


def found(name):
    try:
        return resolve_name(name)
    except (ImportError, AttributeError):
        return None


def imported_names():
    for node in (node for code in CODE for node in ast.walk(ast.parse(code))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("tabletop_"):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_what_is_imported_or_named_in_full_is_in_the_reference(listed):
    everything = "\n".join([*CODE, *INLINE])
    shown = {*imported_names(), *re.findall(r"\btabletop_[a-z]+(?:\.\w+)+", everything)}
    shown |= {f"tabletop_envs.{name}" for name in re.findall(r"\bte\.(\w+)", everything)}
    shown -= {"tabletop_agents.bundles"}  # a group of entry points
    assert "tabletop_experiments.match.play_match" in shown
    assert {name for name in shown if found(name) is None} == set()
    assert {name for name in shown - listed if not inspect.ismodule(found(name))} == set()


def test_every_class_function_and_method_that_the_text_mentions_is_in_the_reference(listed):
    classes = [each for each in map(found, listed) if inspect.isclass(each)]
    owners = {base for each in classes for base in each.__mro__ if "tabletop_" in base.__module__}
    ours = {name for owner in owners for name in vars(owner) if not name.startswith("_")}
    ours |= {name for package in PACKAGES for name in resolve_name(package).__all__}
    mentioned = set(re.findall(r"\b[A-Z]\w+|\b\w+(?=\()|(?<=\.)\w+", "\n".join(INLINE + BLOCKS)))
    assert {"State", "sample_world", "win_shares"} <= mentioned & ours
    lacking = (mentioned & ours) - {name.rpartition(".")[2] for name in listed}
    assert not lacking, sorted(lacking)
