"""Stand-ins for hosted language models. A reply depends on its prompt alone."""

import os
import threading
import time
import zlib
from random import Random

from tabletop_agents.language import LanguageAgent


def reply_to(prompt):
    """It fails one time in five, and otherwise answers in one of several ways."""
    rng = Random(zlib.crc32(prompt.encode()))
    moves = prompt.rpartition("Your move: ")[2].splitlines()[0].split(" | ")
    place = rng.randrange(len(moves))
    forms = "Hm \ud83d.", "```\n{1}\n```", "Move: {0}", "Move: {1}. It is safe.", "{1}"
    return rng.choice(forms).format(place + 1, moves[place])


class Service:
    """It answers after a random delay, and notes the most calls that it had at once."""

    def __init__(self, first_together=1):
        self.calls = self.running = self.most = 0
        self._lock, self._gate = threading.Lock(), threading.Barrier(first_together)

    def __call__(self, prompt):
        with self._lock:
            self.calls, self.running = self.calls + 1, self.running + 1
            self.most, is_early = max(self.most, self.running), self.calls <= self._gate.parties
        if is_early:
            self._gate.wait(60)
        time.sleep(Random().random() / 1000)
        with self._lock:
            self.running -= 1
        return reply_to(prompt)

    def __deepcopy__(self, _):
        return self


class Model(LanguageAgent):
    def __init__(self, concurrency=3, ask=None):
        super().__init__(ask or Service(), on_failure="random", tries=2, concurrency=concurrency)


class Remembering(Model):
    def start(self, setup, seat):
        self.decisions = 0

    def prompt(self, turn):
        self.decisions += 1
        return f"This is your decision number {self.decisions}.\n{super().prompt(turn)}"


class Signing(Model):
    def prompt(self, turn):
        return f"Process {os.getpid()} asks.\n{super().prompt(turn)}"


class Unreliable(Model):
    """Its first decision in the second game raises, and that in the third never ends."""

    def act(self, turn):
        game = int(turn._turns.games[turn._row])
        if game == 1:
            raise ConnectionError("no answer")
        if game == 2:
            threading.Event().wait()
        return super().act(turn)
