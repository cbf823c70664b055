import sys
from types import SimpleNamespace

import gymnasium
import imageio.v3 as iio
import numpy as np
import pygame
import pytest

import tabletop_envs as te
from tabletop_envs.adapters import rendering

GAME, ID = "tectonica_v0", "tabletop/Tectonica-v0"


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(rendering, "RENDER_FPS", 1e9)


def test_a_frame_is_the_selected_agents_picture():
    env = te.make(GAME, render_mode="rgb_array")
    env.reset(seed=1)
    while env.agent_selection == "player_0":
        env.step(env.game_state.legal_actions()[-1])
    assert np.array_equal(env.render(), env.game_state.picture(1).rgb())
    assert not np.array_equal(env.render(), env.game_state.picture(0).rgb())


def test_a_vector_gives_a_frame_for_each_game():
    envs = gymnasium.make_vec(ID, 2, render_mode="rgb_array")
    envs.reset(seed=0)
    one, other = envs.render()
    assert one.shape == other.shape == (520, 960, 3)
    assert not np.array_equal(one, other)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # moviepy's own deprecations
def test_record_video(tmp_path):
    env = gymnasium.make(ID, render_mode="rgb_array", opponents="heuristic")
    env = gymnasium.wrappers.RecordVideo(env, str(tmp_path / "videos"), lambda episode: True)
    _, info = env.reset(seed=0)
    steps, ended = 0, False
    while not ended:
        *_, ended, _, info = env.step(info["action_mask"].nonzero()[0][-1])
        steps += 1
    assert len(env.recorded_frames) == steps + 1
    last = env.unwrapped.render()
    env.close()
    [video] = (tmp_path / "videos").iterdir()
    frames = iio.imread(video, plugin="FFMPEG")
    assert len(frames) > steps
    assert np.abs(frames[-1] - last.astype(int)).mean() < 4


def test_without_a_screen_human_prints_the_text(capsys):
    env = te.make(GAME, render_mode="human")
    env.reset(seed=0)
    assert capsys.readouterr().out.strip() == env.game_state.describe(0)


def test_with_a_screen_human_opens_a_window(monkeypatch, capsys):
    monkeypatch.setenv("DISPLAY", "")
    monkeypatch.setattr(rendering, "_UNSEEN", ())  # take SDL's dummy driver for a screen
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [(1920, 1080)])
    env = te.make(GAME, render_mode="human")
    env.reset(seed=0)
    shown = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    assert np.array_equal(shown, env.game_state.picture(0).rgb())
    assert not capsys.readouterr().out
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    with pytest.raises(KeyboardInterrupt):
        env.render()
    env.render()
    env.close()
    assert pygame.display.get_surface() is None


def test_in_a_notebook_human_shows_the_picture(monkeypatch):
    shown = []
    display = SimpleNamespace(clear_output=lambda wait: shown.clear(), display=shown.append)
    shell = SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=None))
    monkeypatch.setitem(sys.modules, "IPython", shell)
    monkeypatch.setitem(sys.modules, "IPython.display", display)
    env = te.make(GAME, render_mode="human")
    env.reset(seed=0)
    env.step("keep none")
    assert shown == [env.game_state.picture(0)]
