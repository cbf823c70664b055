"""What one task did: read from the position before and after it, and from its answer."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tabletop_envs.core import bytes_of, has, numpy_dtype
from tabletop_envs.core.words import counted, who, whose
from tabletop_envs.games.terraforming_mars import actions
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES, CATALOG
from tabletop_envs.games.terraforming_mars.content.maps import hex_name
from tabletop_envs.games.terraforming_mars.events.passage import CARD, Noun, Passage, noun
from tabletop_envs.games.terraforming_mars.state import CardMove, MarsState, Task, Zone, owner_of
from tabletop_envs.games.terraforming_mars.tables import AWARD_NAMES, EVENT_NAMES
from tabletop_envs.games.terraforming_mars.terms import (
    MAX_SEATS,
    NEUTRAL,
    NO_EVENT,
    NOBODY,
    Colony,
    Deck,
    Op,
    Parameter,
    Party,
    Perk,
    Resource,
    Tile,
    word,
)

TILES = {
    Tile.OCEAN: "an ocean",
    Tile.GREENERY: "a greenery",
    Tile.CITY: "a city",
    Tile.SPECIAL: "a special tile",
}
_TRACKS = {
    "oxygen": (Parameter.OXYGEN, "oxygen", "%"),
    "temperature": (Parameter.TEMPERATURE, "the temperature", " °C"),
    "venus": (Parameter.VENUS, "Venus", "%"),
}
_RATING, _POINT = Noun("TR", "TR"), Noun("point", "points")
_PAYMENTS = (
    *(Op.ACT, Op.FINAL_GREENERY, Op.PAY, Op.PAY_WITH, Op.HEAT_WITH_FLOATERS),
    *(Op.SPEND, Op.SPEND_HERE, Op.SPEND_TOKEN),
)
_COLONY_CHOICES = {
    Op.BUILD_COLONY: "built a colony on",
    Op.TRADE: "sent a fleet to",
    Op.RAISE_TRACK: "raised the marker of",
    Op.LOWER_TRACK: "lowered the marker of",
    Op.ADD_COLONY_TILE: "brought in the colony tile",
    Op.DROP_COLONY_TILE: "set aside the colony tile",
}
#: By the zones that a project leaves and reaches. Other moves say nothing new.
_CARD_MOVES = {
    (Zone.DECK, Zone.HAND): "drew",
    (Zone.DECK, Zone.OFFER): "looked at",
    (Zone.DECK, Zone.DISCARDS): "turned up and discarded",
    (Zone.OFFER, Zone.HAND): "kept",
    (Zone.ASIDE, Zone.HAND): "kept",
    (Zone.HAND, Zone.DISCARDS): "discarded",
}


def party_name(party: int) -> str:
    """As it stands in a sentence."""
    return "the " * (party not in (Party.MARS_FIRST, Party.UNITY)) + word(Party(party))


def owner_name(owner: int, observer: int) -> str:
    return "the neutral side" if owner == NEUTRAL else who(owner, observer)


class Effects:
    """Only what the rules show to `observer` is told: all numbers, and the cards that it saw."""

    def __init__(self, before: MarsState, after: MarsState, task: Task, observer: int) -> None:
        self._before, self._after, self._task, self._observer = before, after, task, observer
        self._old, self._new = (
            np.frombuffer(bytes_of(s), numpy_dtype(MarsState))[0] for s in (before, after)
        )
        self._actor = owner_name(task.seat, observer)

    def add_to(self, passage: Passage, action: int | None) -> None:
        self._step(passage)
        if action is not None:
            self._answer(passage, action)
        self._planet(passage)
        self._holdings(passage)
        cards = self._after.cards
        for move in cards.moves[self._before.cards.num_moves : cards.num_moves]:
            self._card(passage, move)
        self._senate(passage)
        for colony, change in self._changes("colonies", "tiles", "is_active"):
            if change > 0 and self._task.step.op != Op.ADD_COLONY_TILE:
                name = f"the colony tile {word(Colony(colony))}"
                passage.tell(name, "became active", marks=[actions.COLONY[colony]])

    def _changes(self, *path: str) -> Iterator[tuple[int, ...]]:
        """The index of each number in that part of the state that changed, and by how much."""
        old: Any = self._old
        new: Any = self._new
        for name in path:
            old, new = old[name], new[name]
        for index in zip(*(old != new).nonzero(), strict=True):
            yield *map(int, index), int(new[index]) - int(old[index])

    def _step(self, passage: Passage) -> None:
        op, amount = self._task.step.op, self._task.amount
        if op == Op.FOUND_OUTPOST:
            passage.tell(self._actor, "placed", "a city off Mars")
        elif op == Op.NEXT_CARD:
            is_discount = self._task.step.what == Perk.DISCOUNT
            promise = f"cost {amount} mc less" if is_discount else f"have {amount} steps of leeway"
            card = f"{whose(self._task.seat, self._observer)} next card in this generation"
            passage.tell(card, "will", promise)

    def _answer(self, passage: Passage, action: int) -> None:
        task, op, actor = self._task, self._task.step.op, self._actor
        if action in actions.HEX:
            self._hex(passage, action)
        elif action in actions.COLONY:
            colony = word(Colony(action - actions.COLONY.start))
            passage.tell(actor, _COLONY_CHOICES[op], colony, [action])
        elif op == Op.BOOST_TRACK and action != actions.DECLINE:
            passage.tell(actor, "raised its marker", counted(actions.amount_of(action), "step"))
        elif op == Op.FUND_FREE:
            award = AWARD_NAMES[action - actions.FUND.start]
            passage.tell(actor, "funded", f"the award {award} for free", [action])
        elif op == Op.DELEGATE:
            sent = "a delegate" if task.amount == 1 else f"{task.amount} delegates"
            party = party_name(action - actions.PARTY.start)
            passage.tell(actor, "sent", f"{sent} to {party}", [action])
        elif op == Op.RECRUIT:
            party = party_name(action - actions.PARTY.start)
            passage.tell(actor, "took a neutral delegate's place in", party, [action])
        elif op == Op.BAN_FROM:
            owner = actions.target_of(self._before, action)
            whom = "the neutral" if owner == NEUTRAL else whose(owner, self._observer)
            banned = f"one of {whom} delegates from {party_name(task.step.what)}"
            passage.tell(actor, "banned", banned, [actions.PARTY[task.step.what]])
        elif op == Op.KEEP and task.step.what != Deck.PROJECTS:
            kind = "corporation" if task.step.what == Deck.CORPORATIONS else "prelude"
            name = f"the {kind} {CARD_NAMES[action - actions.CHOOSE.start]}"
            is_own = task.seat == self._observer
            passage.tell(actor, "chose", name if is_own else f"a {kind} in secret")
        elif op == Op.BEGINNER:
            verb = "took" if action == actions.ACCEPT else "declined"
            passage.tell(actor, verb, "the Beginner Corporation")
        elif action == actions.TARGET_NEUTRAL:
            passage.tell(actor, "picked on the neutral opponent")

    def _hex(self, passage: Passage, action: int) -> None:
        op, place = self._task.step.op, f"hex {hex_name(action - actions.HEX.start)}"
        placer = who(self._before.player, self._observer)
        if op == Op.PLACE:
            passage.tell(placer, "placed", f"{TILES[Tile(self._task.step.what)]} on {place}")
        else:
            passage.tell(placer, "claimed" if op == Op.CLAIM_LAND else "took the ocean off", place)
        passage.marks.append(action)

    def _planet(self, passage: Passage) -> None:
        for field, (track, name, unit) in _TRACKS.items():
            old, new = getattr(self._before, field), getattr(self._after, field)
            if old != new:
                verb = "rose to" if new > old else "fell to"
                passage.update(name, verb, f"{new}{unit}", actions.ADVANCE[track])
        if self._before.board.tiles[Tile.OCEAN] != self._after.board.tiles[Tile.OCEAN]:
            passage.marks.append(actions.ADVANCE[Parameter.OCEANS])

    def _holdings(self, passage: Passage) -> None:
        for seat, change in self._changes("players", "rating"):
            self._amount(passage, seat, change, _RATING)
        for part in ("production", "stock"):
            for seat, resource, change in self._changes("players", part):
                name = f"{word(Resource(resource), 1)} production"
                thing = noun(Resource(resource)) if part == "stock" else Noun(name, name)
                self._amount(passage, seat, change, thing)
                passage.marks += [actions.RESOURCE[resource]] * (seat == self._observer)
        for card, change in self._changes("cards", "tokens"):
            thing = noun(
                CATALOG[card].holds, f" {'on' if change > 0 else 'from'} {CARD_NAMES[card]}"
            )
            self._amount(passage, owner_of(self._after, card), change, thing)
            passage.marks.append(actions.CHOOSE[card])
        for seat, change in self._changes("players", "tableau", "fixed_points"):
            self._amount(passage, seat, change, _POINT)
        for seat, change in self._changes("colonies", "fleets"):
            self._amount(passage, seat, change, Noun("trade fleet", "trade fleets"))

    def _amount(self, passage: Passage, seat: int, change: int, thing: Noun) -> None:
        is_payment = change < 0 and self._task.step.op in _PAYMENTS and thing != _POINT
        if is_payment and passage.payer == seat:
            passage.charge(-change, thing)
        else:
            verb = "paid" if is_payment else "gained" if change > 0 else "lost"
            passage.count(who(seat, self._observer), verb, abs(change), thing)

    def _card(self, passage: Passage, move: CardMove) -> None:
        op, zones = self._task.step.op, (_zone(move.source), _zone(move.target))
        holder = max(move.source, move.target)
        subject = (
            who(holder - _zone(holder), self._observer) if holder >= Zone.HAND else self._actor
        )
        verb = {Op.SELL: "sold", Op.CHECK_OUT: "bought"}.get(op, _CARD_MOVES.get(zones))
        if move.source == Zone.DISCARDS:
            passage.tell("the discards", "were shuffled into a new deck")
        elif zones == (Zone.DECK, Zone.ASIDE):
            passage.count(subject, "turned up", 1, CARD)
        elif op == Op.DRAFT and self._task.seat == self._observer:
            passage.tell(subject, "drafted", CARD_NAMES[move.card])
        elif verb and zones in _CARD_MOVES and op not in (Op.DEAL, Op.RESEARCH_PHASE):
            if has(move.witnesses, self._observer):
                passage.tell(subject, verb, CARD_NAMES[move.card], [actions.CHOOSE[move.card]])
            else:
                passage.count(subject, verb, 1, CARD)

    def _senate(self, passage: Passage) -> None:
        old, new = self._before.senate, self._after.senate
        is_new_term = self._task.step.op == Op.SEAT_CHAIRMAN
        if is_new_term or old.chairman != new.chairman:
            passage.tell(owner_name(new.chairman, self._observer), "took the chair")
        for party, _ in self._changes("senate", "leaders"):
            leader = new.leaders[party]
            if leader != NOBODY and (leader != NEUTRAL or old.leaders[party] != NOBODY):
                name = owner_name(leader, self._observer)
                passage.tell(name, "took the lead of", party_name(party), [actions.PARTY[party]])
        if old.dominant != new.dominant:
            mark = actions.PARTY[new.dominant]
            passage.update("the dominant party", "is now", party_name(new.dominant), mark)
        for when in ("current", "distant") * is_new_term:
            if getattr(new, when) != NO_EVENT:
                passage.tell(f"the {when} global event", "is now", EVENT_NAMES[getattr(new, when)])


def _zone(place: int) -> Zone:
    return Zone(place if place < Zone.HAND else place - (place - Zone.HAND) % MAX_SEATS)
