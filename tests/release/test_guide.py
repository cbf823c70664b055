"""docs/adding-a-game.md, followed to the letter in a folder outside the checkout."""

import os
import re
import shlex
import sys
from pathlib import Path

from tests.release.installs import ROOT, run

GUIDE = (ROOT / "docs/adding-a-game.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.M | re.S)


def files_of_the_guide():
    *module, tests = blocks("py")
    (project,) = blocks("toml")
    return {"kuhn_poker.py": "\n".join(module), "pyproject.toml": project, "test_kuhn.py": tests}


def lines(text):
    return [line for line in text.splitlines() if line]


def test_the_example_is_the_result_of_the_guide():
    for name in ("kuhn_poker.py", "pyproject.toml"):
        example = (ROOT / "examples/kuhn_poker" / name).read_text(encoding="utf-8")
        assert lines(files_of_the_guide()[name]) == lines(example)


def test_every_command_of_the_guide_works(tmp_path):
    folder, target = tmp_path / "kuhn", tmp_path / "installed"
    folder.mkdir()
    for name, text in files_of_the_guide().items():
        (folder / name).write_text(text, encoding="utf-8")
    variables = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(target),
    }
    install, *commands = map(shlex.split, lines("".join(blocks("sh"))))
    run(*install, "--target", target, cwd=folder, env=variables)
    outputs = [run(*command, cwd=folder, env=variables).stdout for command in commands]
    listed, by_heuristic, searched, _, trained, tested, soaked = outputs
    assert "option of kuhn_poker_v0" in listed
    for table in (by_heuristic, searched, trained):
        assert float(re.search(r"([\d.]+)% to", table)[1]) > 50, table
    assert re.search(r"\d\d passed", tested)
    assert "2,000 games" in soaked
