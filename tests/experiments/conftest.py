import importlib
import sys

import pytest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A user's folder as the current directory. Plots take most of a small run, so are left out."""
    for module in ("reports.page", "training.running"):
        monkeypatch.setattr(f"tabletop_experiments.{module}.render", lambda *_, **__: b"")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for name, module in [*sys.modules.items()]:
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]
    importlib.invalidate_caches()
