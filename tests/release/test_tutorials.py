"""The tutorials, followed to the letter in an empty folder."""

import os
import re
import shlex
import sys
from pathlib import Path

from tests.release.installs import ROOT, run

BLOCK = re.compile(r"(?P<prose>.*?)^```(?P<language>\w+)\n(?P<text>.*?)^```", re.M | re.S)


def follow(page, folder):
    """Save each `py` block under the name before it, and run each command. Gives their outputs.

    A `text` block is what the last command printed.
    """
    variables = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    outputs = []
    for prose, language, text in BLOCK.findall((ROOT / "docs" / page).read_text(encoding="utf-8")):
        if language == "py":
            (folder / re.findall(r"`(\w+\.py)`", prose)[-1]).write_text(text, encoding="utf-8")
        elif language == "sh":
            outputs.append(run(*shlex.split(text), cwd=folder, env=variables).stdout)
        elif language == "text":
            assert outputs[-1].split() == text.split()
    return outputs


def lowest_win_rate(match):
    """The low end of the first agent's interval."""
    return float(re.search(r"([\d.]+)% to", match)[1])


def test_train_an_agent(tmp_path):
    _, match, advice = follow("train-an-agent.md", tmp_path)
    assert (tmp_path / "runs/first/report.html").exists()
    assert lowest_win_rate(match) > 50
    assert (
        advice.rpartition("The agent chooses: ")[2].strip() in advice.rpartition("\nThe agent")[0]
    )


def test_compare_two_strategies(tmp_path):
    _, tournament, _ = follow("compare-strategies.md", tmp_path)
    assert re.search(r"stone=3 +heuristic:stone=0.5 .* n\.s\.", tournament)
    assert "Forfeits" not in tournament


def test_plug_in_your_own_network(tmp_path):
    _, match = follow("own-networks.md", tmp_path)
    assert lowest_win_rate(match) > 50
