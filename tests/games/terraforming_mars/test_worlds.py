"""Sampled worlds agree with all that a seat has seen of the cards, taken together."""

import hashlib
from itertools import combinations
from random import Random

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_envs.core import EVERYONE
from tabletop_envs.core.records import bytes_of
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES, PROJECTS
from tabletop_envs.games.terraforming_mars.rules.piles import draw_card, move_card
from tabletop_envs.games.terraforming_mars.state import MOST_MOVES, Zone
from tabletop_envs.games.terraforming_mars.terms import Deck, Op, Phase
from tests.games.terraforming_mars.tables import game, play, player
from tests.games.terraforming_mars.test_dealing import EVERY_PROJECT, NO_MODULES, drafting, worlds
from tests.mars_vectors.positions import GAME

ME = 0


def places(state):
    return np.frombuffer(bytes_of(state.record.cards.place), np.uint8)


def at(state, *where):
    return {
        card for card in np.isin(places(state), where).nonzero()[0].tolist() if card in PROJECTS
    }


class Onlooker:
    """Notes the packs that seat 0 passes on, and how many cards the others buy and give up.

    It reads nothing but the seat's own cards, the tables and the sizes of the hands.
    """

    def __init__(self, seats):
        self.others = range(1, seats)
        #: Cards passed on together, and the seats that each took one before they came back.
        self.packs = []
        #: By generation: the cards that went to others, and for each seat how many it bought,
        #: how many of its picks seat 0 never saw, and how many cards it has given up since.
        self.drafts = []
        self.passed = []

    def see(self, before, action, after):
        seats, op = before.num_players, before.record.task.step.op
        was_research = before.record.phase == Phase.RESEARCH
        if op == Op.DRAFT and before.player == ME:
            picked = CARD_NAMES.index(before.action_name(action).removeprefix("choose "))
            self.passed.append(at(before, Zone.OFFER) - {picked})
        if op == Op.BUY:
            self.shopping = before
        if was_research and after.record.phase != Phase.RESEARCH:
            self._close_draft(self.shopping, after, seats)
        elif op in (Op.SELL, Op.DISCARD) or before.action_name(action) == "sell patents":
            for draft in self.drafts:
                draft["given up"][before.player] += 1

    def _close_draft(self, before, after, seats):
        mine = at(before, Zone.OFFER)
        step = 1 if before.record.generation % 2 == 0 else -1
        unseen = dict.fromkeys(self.others, 4)
        for number, pack in enumerate(self.passed):
            back = self.passed[number + seats] if number + seats < len(self.passed) else set()
            takers = [step * n % seats for n in range(1, min(seats, len(pack) + 1))]
            gone = pack - back - mine
            if len(gone) == len(takers):
                self.packs.append((gone, takers))
                for taker in takers:
                    unseen[taker] -= 1
        cards = set().union(*self.passed) - mine
        bought = {n: len(at(after, Zone.HAND + n)) - len(at(before, Zone.HAND + n)) for n in unseen}
        self.drafts.append(
            {"cards": cards, "bought": bought, "unseen": unseen, "given up": [0] * seats}
        )
        self.passed = []

    def faults(self, world):
        has = {n: at(world, Zone.HAND + n, Zone.TABLE + n) for n in self.others}
        for gone, takers in self.packs:
            if any(len(gone & has[n]) > takers.count(n) for n in self.others):
                yield "more of a pack than it took"
        for draft in self.drafts:
            for n in self.others:
                fewest = draft["bought"][n] - draft["unseen"][n] - draft["given up"][n]
                if not fewest <= len(draft["cards"] & has[n]) <= draft["bought"][n]:
                    yield f"seat {n} has not what it bought"


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_worlds_agree_with_every_draft_so_far(seats):
    state = te.new_game(GAME, seats, num_players=seats, draft=True)
    bot, onlooker, tried = make_agent("heuristic", state.setup), Onlooker(seats), 0
    while len(at(state, Zone.DECK)) > 4 * seats + 10 and not state.is_over:
        before, action = state.copy(), bot.choose(state, 0)
        state.apply(action)
        onlooker.see(before, action, state)
        if state.record.steps % 7 == 0 and onlooker.drafts:
            for world in (state, *worlds(state, ME, 4)):
                assert next(onlooker.faults(world), None) is None
            tried += 1
    assert tried > 20
    assert len(onlooker.packs) >= 3 * len(onlooker.drafts) > 9


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_in_a_draft_each_takes_one_card_of_a_pack_and_any_one(seats):
    state = drafting(2, seats)
    pack = at(state, Zone.OFFER)
    for _ in range(3 * seats):
        state.apply(state.legal_actions()[0])
    pack -= at(state, Zone.OFFER)
    takers = range(1, min(seats, 4))
    deals = {
        tuple(frozenset(pack & at(world, Zone.OFFER + n)) for n in takers)
        for world in worlds(state, ME, 60)
    }
    assert {len(taken) for deal in deals for taken in deal} == {1}
    assert len(deals) == (2 if seats == 3 else 6)


def test_a_sale_takes_one_of_the_dug_up_cards_at_most():
    me = player("Morning Star Inc.", first_action_owed=True, hand=["Fish"])
    dug = ["Dirigibles", "Ishtar Mining", "Thermophiles"]
    state = game(me, player(), deck=dug, discards=["Algae", "Moss", "Mine"])
    play(state, "first action", "sell patents", "choose Fish", "done")
    numbers = {CARD_NAMES.index(name) for name in dug}
    assert {len(numbers & at(world, Zone.HAND)) for world in worlds(state, 1)} == {2, 3}


def small_deck(size):
    """Seats 0 to 2 share a few cards. Seat 3 has played all the others."""
    deck = EVERY_PROJECT[:size]
    rest = player(played=EVERY_PROJECT[size:])
    return game(player(), player(), player(), rest, deck=deck, options=NO_MODULES)


def random_moves(s, rng):
    """Draws, gifts, discards and cards shown. Each as its source, target, card and witnesses."""
    hands = [Zone.HAND + seat for seat in range(3)]
    while True:
        seat = rng.randrange(3)
        held = [card for card, place in enumerate(bytes_of(s.cards.place)) if place == hands[seat]]
        witnesses = EVERYONE if rng.random() < 0.1 else 1 << seat
        if held and rng.random() < 0.6:
            card, other = rng.choice(held), rng.randrange(3)
            target = Zone.DISCARDS if other == seat else hands[other]
            move_card(s, card, target, witnesses | 1 << other)
            yield hands[seat], target, card, witnesses | 1 << other
        elif (card := draw_card(s, Deck.PROJECTS, hands[seat], witnesses)) >= 0:
            yield Zone.DECK, hands[seat], card, witnesses


@pytest.mark.parametrize("seed", range(4))
def test_the_worlds_are_exactly_those_that_a_search_of_all_pasts_finds(seed):
    state, rng = small_deck(6), Random(seed)
    cards = sorted(at(state, Zone.DECK))
    possible = {(Zone.DECK,) * len(cards)}
    for _, (source, target, card, witnesses) in zip(
        range(40), random_moves(state.record, rng), strict=False
    ):
        if source == Zone.DECK and Zone.DECK not in next(iter(possible)):
            possible = {tuple(Zone.DECK if p == Zone.DISCARDS else p for p in d) for d in possible}
        movers = [cards.index(card)] if witnesses >> ME & 1 else range(len(cards))
        possible = {
            (*deal[:n], target, *deal[n + 1 :])
            for deal in possible
            for n in movers
            if deal[n] == source
        }
        count = 5 if len(possible) > 6 else 150
        found = {tuple(places(world)[cards].tolist()) for world in worlds(state, ME, count)}
        assert found <= possible
        assert found == possible or len(possible) > 6


def test_a_full_log_forgets_its_oldest_moves_and_worlds_stay_sound():
    state = te.new_game(GAME, 0, num_players=5, draft=True)
    rng, lengths = Random(0), [0]
    while lengths[-1] >= max(lengths):
        names = {state.action_name(action): action for action in state.legal_actions()}
        state.apply(names.get("pass", names.get("decline", rng.choice([*names.values()]))))
        lengths.append(state.record.cards.num_moves)
    assert MOST_MOVES * 0.8 < lengths[-1] < max(lengths) <= MOST_MOVES
    state.check()
    for one, other in combinations(worlds(state, ME, 3), 2):
        one.check()
        assert one.record != other.record
        assert one.sample_world(ME, 9).record == other.sample_world(ME, 9).record


def test_a_log_that_does_not_fit_the_position_still_gives_sound_worlds():
    state, rng = drafting(2, 4), Random(0)
    for _ in range(30):
        state.apply(rng.choice(state.legal_actions()))
    for move in state.record.cards.moves[: state.record.cards.num_moves]:
        move.card = rng.choice(sorted(at(state, Zone.DECK, Zone.DISCARDS))[:9])
    state.check()
    for world in worlds(state, ME, 5):
        world.check()
        assert np.array_equal(world.observe(ME), state.observe(ME))


def digest_of_worlds(**options):
    state, rng, seen = te.new_game(GAME, 4, **options), Random(0), hashlib.sha256()
    for step in range(700):
        if step % 10 == 0:
            world = state.sample_world(state.player, step)
            for seat in range(state.num_players):
                seen.update(world.observe(seat).tobytes())
        state.apply(rng.choice(state.legal_actions()))
        if state.is_over:
            break
    return seen.hexdigest()[:12]


@pytest.mark.parametrize(
    ("options", "pinned"),
    [
        ({}, "e0ed22e8c807"),
        ({"draft": True}, "955ca1912106"),
        ({"num_players": 4, "draft": True, "prelude": True, "venus": True}, "697faf10921e"),
    ],
)
def test_a_seed_keeps_its_world(options, pinned):
    """A stored tournament's games are played again from their seeds."""
    assert digest_of_worlds(**options) == pinned
