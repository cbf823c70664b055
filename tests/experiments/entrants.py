"""Users' agents for the tests of tournaments, most of them badly behaved."""

import os
import signal
import time
from pathlib import Path

import numpy as np

from tabletop_agents import Agent


class Steady(Agent):
    needs_history = False

    def act(self, turn):
        return turn.rng.choice(turn.legal_actions)


class Diarist(Agent):
    """It fails unless it is told of each game once, and is shown that game's whole history."""

    def start(self, setup, seat):
        self.seat, self.made = seat, []

    def act(self, turn):
        assert [m.action for m in turn.history() if m.seat == self.seat] == self.made
        self.made.append(int(turn.rng.choice(turn.legal_actions)))
        return self.made[-1]


class Faulty(Steady):
    """It misbehaves from seat 1, and plays as `Steady` does from seat 0."""

    def __init__(self, fault):
        self.fault = fault

    def act(self, turn):
        print("thinking aloud")
        return getattr(self, self.fault)(turn) if turn.seat == 1 else super().act(turn)

    def raises(self, turn):
        raise KeyError("=lost")

    def exits(self, turn):
        raise SystemExit

    def cheats(self, turn):
        forbidden = int(np.flatnonzero(~turn.action_mask)[0])
        turn.action_mask[:] = True
        return forbidden

    def sleeps(self, turn):
        time.sleep(600)

    def stonewalls(self, turn):
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        time.sleep(600)

    def crashes(self, turn):
        os._exit(3)


class Careless(Steady):
    def __init__(self, how):
        self.how = how
        if how == "unknown":
            raise ValueError("no such way")

    def check(self, setup):
        if self.how == "refuses":
            raise ValueError("not this game")

    def act(self, turn):
        if self.how == "misuses_numpy":
            np.stack([])
        if self.how == "misuses_us":
            turn.sample_world().describe(7)
        if self.how == "opens":
            Path("no such file").read_text()
        raise ValueError("my own bug")


class FaultyInBatches(Steady):
    def act_batch(self, turns):
        if (turns.seat == 1).any():
            raise RuntimeError("not from that seat")
        return super().act_batch(turns)


class Gated(Steady):
    """After some moves in a process it waits for as long as a file exists, and says so."""

    def __init__(self, gate, after):
        self.gate, self.left = Path(gate), after

    def act(self, turn):
        self.left -= 1
        if self.left < 0 and self.gate.exists():
            self.gate.with_name(f"waiting-{os.getppid()}").touch()
            while self.gate.exists():
                time.sleep(0.02)
        return super().act(turn)
