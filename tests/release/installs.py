"""Environments outside the checkout, and commands run in them as a user would."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
#: Root may write anywhere, unless it gives that right up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def run(*command, status=0, **keywords):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **keywords)
    assert done.returncode == status, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


def copy_of_the_checkout(folder):
    """A git repository of the working tree, with none of its ignored files."""
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.stdout.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = "-c", "user.name=tests", "-c", "user.email=", "-c", "commit.gpgsign=false"
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "A copy"]):
        run("git", *command, cwd=folder)
    return folder


@dataclass
class Install:
    """A virtual environment that is read-only but for `pip`, and a user's folder to work in."""

    venv: Path
    home: Path
    caches: Path

    @classmethod
    def new(cls, folder, caches):
        run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
        for name in ("agents", "experiments"):
            (folder / "home" / name).mkdir(parents=True)
            (folder / "home" / name / "__init__.py").write_text("raise SystemExit('not ours')")
        return cls(folder / "venv", folder / "home", caches)

    def pip_install(self, *arguments):
        pip = sys.executable, "-m", "pip", "--python", self.venv / "bin/python"
        run("chmod", "-R", "u+w", self.venv)
        run(*pip, "install", "--no-compile", "-c", ROOT / "constraints.txt", *arguments)
        run("chmod", "-R", "a-w", self.venv)

    def __call__(self, program, *arguments, **keywords):
        variables = {key: text for key, text in os.environ.items() if not key.startswith("PYTHON")}
        variables.setdefault("TABLETOP_CACHE_DIR", str(self.caches / "compiled"))
        variables["PYTHONPYCACHEPREFIX"] = str(self.caches / "bytecode")
        command = *UNPRIVILEGED, self.venv / "bin" / program, *arguments
        return run(*command, cwd=self.home, env=variables, **keywords)
