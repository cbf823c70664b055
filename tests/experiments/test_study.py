import base64
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from tabletop_experiments.cli import main
from tabletop_experiments.run_folder import read_run
from tabletop_experiments.study import Study
from tests.experiments.runs import ROOT, SAMPLES

START = 'format_version = 1\ncommand = "tournament"\ngame = "tectonica_v0"\n'
AGENTS = 'agents = ["random"]\n'


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.texts, self.links = set(), [], []
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.slow
def test_the_stored_study_runs_and_keeps_what_is_finished(tmp_path, capsys):
    line = ["study", str(SAMPLES / "study-v1.toml"), f"--out={tmp_path}", "--workers=1", "--json"]
    assert main(line) == 0
    runs = json.loads(capsys.readouterr().out)["runs"]
    assert (runs["short"]["games"], runs["learner"]["steps"]) == (20, 128)
    options = read_run(tmp_path / "short")["settings"]["options"]
    assert (options["middle"], options["start"]) == (9, 2)
    assert {"A sample", "short: Tournament in tectonica_v0, 2 players"} < {
        *Page(tmp_path / "report.html").texts
    }
    written = (tmp_path / "short" / "results.csv").stat().st_mtime_ns
    assert main(line) == 0
    assert json.loads(capsys.readouterr().out)["runs"] == runs
    assert (tmp_path / "short" / "results.csv").stat().st_mtime_ns == written


@pytest.mark.slow
def test_names_stay_text_in_a_report_that_needs_no_other_file(tmp_path):
    names = ["<script>alert(1)</script>", r"$\frac$ & 棋"]
    agents = "".join(f"'{name}' = 'random'\n" for name in names)
    (file := tmp_path / "study.toml").write_text(
        f"{START}title = '</title>'\ngames = 4\n[agents]\n{agents}", "utf-8"
    )
    Study.load(file).run(tmp_path / "run", workers=1)
    page = Page(tmp_path / "run" / "report.html")
    assert "script" not in page.tags
    assert {*names, "</title>"} < {*page.texts}
    assert len(page.links) == 2
    for link in page.links:
        picture = base64.b64decode(link.removeprefix("data:image/svg+xml;base64,"), validate=True)
        assert {*names} < {*ElementTree.fromstring(picture).itertext()}


@pytest.mark.parametrize("file", sorted((ROOT / "experiments" / "studies").glob("*.toml")), ids=str)
def test_the_shipped_studies_are_valid(file):
    assert Study.load(file).runs


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_from_windows_is_read(tmp_path, encoding):
    text = f'title = "Café"\n{START}{AGENTS}games = 1e3\n'.replace("\n", "\r\n")
    (file := tmp_path / "study.toml").write_bytes(text.encode(encoding))
    assert Study.load(file).title == "Café"


def test_line_endings_and_the_case_of_a_name_do_not_matter(tmp_path):
    text = f"{START}{AGENTS}[runs.a]\ncommand = 'Tournament'\n".replace('"tect', '"Tect')
    (file := tmp_path / "study.toml").write_text(text, newline="\r")
    assert Study.load(file).runs["a"].plan.game == "tectonica_v0"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (f"{START}games =\xa010", r"line 4.*'games =\\xa010'"),
        (f"{START}{AGENTS}gmaes = 10", "Did you mean 'games'"),
        (f"{START}{AGENTS}[runs.a]\n[runs.b]\nsed = 1", r"\[runs.b\].*Did you mean 'seed'"),
        (f"{START}{AGENTS}options.midle = 9", "Did you mean 'middle'"),
        (f"{START}{AGENTS}steps = 10", "'steps' is not a known key of tournament"),
        (f"{START}{AGENTS}steps = 10\n[runs.a]", "no command of this study takes the key steps"),
        (START.replace("tournament", "train") + "settings.gama = 1", "Did you mean 'gamma'"),
        (START.replace("tournament", "leage"), "Did you mean 'league'"),
        (START, "agents is missing"),
        (f'{START}agents = "random"', "agents must be a list"),
        (f"{START}agents = [[1]]", "give each by its name"),
        (f'{START}{AGENTS}games = "10"', "games must be a whole number"),
        (f'{START}{AGENTS}[runs."../a"]', "a name of letters"),
        (f"{START}{AGENTS}[runs.a]\n[runs.A]", "only in case"),
        (START.replace("= 1", "= 2"), "format_version = 1, not 2"),
        (AGENTS, "needs the line format_version = 1"),
        (f"{START}agents = [", "not valid TOML"),
        ("#" * 1_000_001, "at most 1,000,000 bytes"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_is_named_before_anything_runs(tmp_path, text, complaint):
    (file := tmp_path / "study.toml").write_text(text)
    with pytest.raises(ValueError, match=complaint):
        Study.load(file)
