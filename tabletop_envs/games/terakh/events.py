"""What happened, in sentences. A move is carried out again, to see the steps that asked nobody."""

from collections.abc import Iterator, Sequence
from copy import copy

from tabletop_envs.core import Decision, Event, Status, is_over
from tabletop_envs.core.words import counted, joined, sentence, their, title, who, whose
from tabletop_envs.games.terakh import actions, rules
from tabletop_envs.games.terakh.actions import Verb, on_tile, tile_name, tile_of
from tabletop_envs.games.terakh.board import elder_tile, is_vacant, orb_held_on, panel_of
from tabletop_envs.games.terakh.combat import lead, total
from tabletop_envs.games.terakh.elders import is_in
from tabletop_envs.games.terakh.idols import power_of
from tabletop_envs.games.terakh.powers import POWERS
from tabletop_envs.games.terakh.rounds import seat_at
from tabletop_envs.games.terakh.state import (
    HAND_CARDS,
    PANEL_TILES,
    Card,
    Clan,
    Effect,
    Phase,
    Standing,
    Strength,
    TerakhState,
    Unit,
)
from tabletop_envs.games.terakh.tables import Tables, TerakhConfig
from tabletop_envs.games.terakh.text import REMINDERS

_DECLINES = actions.END_TURN, actions.PASS
_UNITS = {Unit.GUARD: "Guard Inka", Unit.READY: "Ready Inka", Unit.ELDER: "Elder"}


def is_mid_move(s: TerakhState) -> bool:
    return s.round > 0 and s.phase in (Phase.TILE, Phase.SIDE, Phase.DIRECTION, Phase.ORB)


def narrate(
    move: Sequence[Decision[TerakhState]], config: TerakhConfig, seat: int
) -> Iterator[str]:
    teller = _Teller(seat)
    for decision in move:
        for before, action, after in _steps(decision, config.tables):
            yield from teller.tell(before, action, after)


def _steps(
    decision: Decision[TerakhState], t: Tables
) -> Iterator[tuple[TerakhState, int, TerakhState]]:
    s, action = decision.before, decision.action
    while True:
        after = copy(s)
        if action in _DECLINES:
            rules.decline(after, t)
        else:
            rules.decide(after, t, action)
        yield s, action, after
        if is_over(after) or rules.is_asked(after, t):
            return
        s, action = after, actions.PASS


def kind_on(s: TerakhState, tile: int) -> str:
    unit = s.tiles[tile].unit
    return f"{title(orb_held_on(s, tile))} Idol" if unit == Unit.IDOL else _UNITS[unit]


def unit_on(s: TerakhState, tile: int, observer: int) -> str:
    return f"{whose(s.tiles[tile].owner, observer)} {kind_on(s, tile)} on {tile_name(tile)}"


def prospect(standing: Standing) -> str:
    """How a combat ends if nobody answers any more."""
    score = f"{total(standing.attack)} against {total(standing.defence)}"
    if standing.is_peaceful:
        return f"it stands at {score}, but Peace would leave no result"
    if lead(standing) > 0:
        return f"the attack would win with {score}"
    return f"the attack would fail with {score}" + ", and be reflected" * standing.is_reflected


def _event(text: str, *tiles: int) -> Event:
    return Event(sentence(text), [on_tile(Verb.CHOOSE, tile) for tile in tiles])


def _throw(strength: Strength) -> str:
    return f"{strength.die}{f' {strength.modifier:+}' * bool(strength.modifier)}"


class _Teller:
    """It keeps the mana that an action took, until the action is carried out."""

    def __init__(self, observer: int) -> None:
        self._observer, self._price = observer, ""

    def tell(self, s: TerakhState, action: int, after: TerakhState) -> Iterator[str]:
        is_decided = s.phase == Phase.ANSWER and action in _DECLINES and s.combat.passes > 0
        if is_decided:
            yield self._result(s, after)
        elif action in actions.CAST:
            yield self._cast(s, Card(action - actions.CAST.start), after)
        elif action not in _DECLINES:
            if s.phase == Phase.TURN:
                self._price = f" for {s.mana - after.mana} mana"
            yield from self._deed(s, action, after)
        elif s.phase == Phase.TURN and is_in(s, s.active):
            yield sentence(f"{self._who(s.active)} ended {their(s.active, self._observer)} turn")
        if after.phase == Phase.ANSWER and (is_decided or s.phase != Phase.ANSWER):
            yield self._attack(after)
        if after.round > s.round:
            order = (seat_at(after, place) for place in range(s.num_players))
            seats = ", then ".join(self._who(seat) for seat in order if is_in(s, seat))
            yield f"Round {after.round} began, in this order: {seats}."
        yield from self._wounds(s, after, is_combat=is_decided)
        if action not in actions.CAST:
            yield from self._draws(s, after)

    def _who(self, seat: int) -> str:
        return who(seat, self._observer)

    def _unit(self, s: TerakhState, tile: int) -> str:
        """In a sentence whose subject is the active player."""
        owner = s.tiles[tile].owner
        return (
            f"{(their if owner == s.active else whose)(owner, self._observer)} {kind_on(s, tile)}"
        )

    def _did(self, s: TerakhState, deed: str, *tiles: int, result: str = "") -> Event:
        price, self._price = self._price, ""
        return _event(f"{self._who(s.player)} {deed}{price}{result}", *tiles)

    def _deed(self, s: TerakhState, action: int, after: TerakhState) -> Iterator[str]:
        origin, at = s.deed.origin, tile_name(s.deed.origin)
        match s.phase:
            case Phase.TURN if after.phase == Phase.TURN:
                yield self._at_once(s, action, after)
            case Phase.TILE if after.phase == Phase.TURN or not s.round:
                yield self._on_tile(s, tile_of(action))
            case Phase.SIDE:
                yield self._did(s, f"revived a {kind_on(after, origin)} on {at}", origin)
            case Phase.DIRECTION:
                first = panel_of(origin) * PANEL_TILES
                deed = f"rotated panel {at[0]} {actions.ACTIONS.names[action]}"
                yield self._did(s, deed, *range(first, first + PANEL_TILES))
            case Phase.ORB if s.deed.effect == Effect.BORROW:
                model = title(Clan(action - actions.ORB.start))
                yield self._did(s, f"had the Shade borrow the actions of the {model}", origin)
            case Phase.ORB:
                yield self._acquired(s, origin, after)
            case Phase.ANSWER:
                bonus = after.combat.now.defence.extra - s.combat.now.defence.extra
                result = f": {prospect(after.combat.now)}"
                yield self._did(s, f"used Shield for {bonus:+} in defence", result=result)
            case Phase.MOD:
                is_attack = action in actions.A_MOD
                clan = Clan(action - (actions.A_MOD if is_attack else actions.D_MOD).start)
                mod = "an A-mod" if is_attack else "a D-mod"
                tile = s.orbs[clan].tile
                yield self._did(s, f"gave {self._unit(s, tile)} {mod}", tile)

    def _at_once(self, s: TerakhState, action: int, after: TerakhState) -> Event:
        if action in actions.ON_TILE:
            tile = tile_of(action)
            if actions.verb_of(action) == Verb.ACQUIRE:
                return self._acquired(s, tile, after)
            owners = self._unit(s, tile).removesuffix(kind_on(s, tile))
            side = title(after.tiles[tile].unit)
            return self._did(s, f"flipped {owners}Inka on {tile_name(tile)} to {side}", tile)
        clan, number = power_of(action)
        if POWERS[number].effect == Effect.DRAW:
            return self._did(s, f"had {self._unit(s, s.orbs[clan].tile)} draw a card")
        elder = elder_tile(s, s.active)
        deed = f"had {self._unit(s, s.orbs[clan].tile)} heal {self._unit(s, elder)}"
        points = counted(after.players[s.active].hit_points, "hit point")
        return self._did(s, deed, elder, result=f": it has {points}")

    def _acquired(self, s: TerakhState, tile: int, after: TerakhState) -> Event:
        orb = f"the {title(orb_held_on(after, tile))} Orb"
        deed = f"had {self._unit(s, tile)} on {tile_name(tile)} pick up {orb}"
        return self._did(s, deed, tile, result=": it is now an Idol")

    def _on_tile(self, s: TerakhState, tile: int) -> Event:
        origin, name, own = s.deed.origin, tile_name(tile), their(s.active, self._observer)
        match s.deed.effect:
            case Effect.PLACE_INKA:
                return self._did(s, f"placed an Inka on {name}", tile)
            case Effect.PLACE_ELDER:
                return self._did(s, f"placed {own} Elder on {name}", tile)
            case Effect.PLACE_ORB:
                orb = f"{own} {title(s.players[s.active].clan)} Orb"
                return self._did(s, f"gave {orb} to the Inka on {name}, making it an Idol", tile)
        unit, start = self._unit(s, origin), tile_name(origin)
        if is_vacant(s.tiles[tile]):
            return self._did(s, f"moved {unit} from {start} to {name}", origin, tile)
        deed = f"had {unit} on {start} change places with {self._unit(s, tile)} on {name}"
        return self._did(s, deed, origin, tile)

    def _cast(self, s: TerakhState, card: Card, after: TerakhState) -> str:
        deed = f"{self._who(s.player)} cast {title(card)} ({REMINDERS[card]})"
        if s.phase == Phase.ANSWER:
            return sentence(deed, [prospect(after.combat.now)])
        if card == Card.RECYCLE:
            return sentence(f"{deed}, and took {title(s.deck.cards[s.deck.size - 1])}")
        if card == Card.MEND:
            points = after.players[s.player].hit_points
            return _event(f"{deed}: it has {points}", elder_tile(s, s.player))
        return sentence(deed)

    def _attack(self, s: TerakhState) -> Event:
        origin, target, now = s.deed.origin, s.combat.defender, s.combat.now
        price, self._price = self._price, ""
        return _event(
            f"{self._who(s.active)} attacked {unit_on(s, target, self._observer)} with"
            f" {self._unit(s, origin)} on {tile_name(origin)}{price}:"
            f" the attack rolled {_throw(now.attack)}, and the defence {_throw(now.defence)}",
            origin,
            target,
        )

    def _result(self, s: TerakhState, after: TerakhState) -> Event:
        origin, target, now = s.deed.origin, s.combat.defender, s.combat.now
        score = f"with {total(now.attack)} against {total(now.defence)}"
        if now.is_peaceful:
            return _event("Peace left the combat with no result")
        if lead(now) > 0:
            effects = [self._beaten(s, target, after)]
            if is_vacant(after.tiles[origin]):
                effects.append(f"the attacker advanced to {tile_name(target)}")
            return _event(sentence(f"the attack won {score}", effects), origin, target)
        if now.is_reflected:
            text = f"the attack failed {score}, and was reflected"
            return _event(sentence(text, [self._beaten(s, origin, after)]), origin)
        return _event(f"the attack failed {score}")

    def _beaten(self, s: TerakhState, tile: int, after: TerakhState) -> str:
        unit, name = s.tiles[tile], unit_on(s, tile, self._observer)
        if unit.unit == Unit.ELDER:
            left = after.players[unit.owner].hit_points
            return f"{name} lost a hit point and has {left or 'none'} left"
        return f"{name} left the board" + " and dropped its Orb" * (unit.unit == Unit.IDOL)

    def _wounds(self, s: TerakhState, after: TerakhState, *, is_combat: bool) -> Iterator[str]:
        old, new = ([p.hit_points for p in each.players[: s.num_players]] for each in (s, after))
        hurt = [seat for seat in range(s.num_players) if new[seat] < old[seat]]
        if hurt and not is_combat:
            times = max(old[seat] - new[seat] for seat in hurt)
            left = [f"{whose(seat, self._observer)} Elder has {new[seat]} left" for seat in hurt]
            crisis = f"Terakh Crisis was drawn{f' {times} times' * (times > 1)}"
            text = sentence(f"{crisis}, so every Elder lost {counted(times, 'hit point')}", left)
            yield _event(text, *(n for n, tile in enumerate(s.tiles) if tile.unit == Unit.ELDER))
        for seat in hurt:
            if not new[seat]:
                tiles = [n for n, tile in enumerate(s.tiles) if tile.unit and tile.owner == seat]
                units = f"all {their(seat, self._observer)} units left the board"
                yield _event(f"{whose(seat, self._observer)} Elder fell, and {units}", *tiles)
        if after.status == Status.FINISHED and sum(map(bool, new)) > 1:
            points = [
                f"{whose(n, self._observer)} Elder has {new[n]}" for n in range(len(new)) if new[n]
            ]
            yield sentence("the last round is over, so the most hit points win", points)

    def _draws(self, s: TerakhState, after: TerakhState) -> Iterator[str]:
        """A player who is put out leaves a hand to another, in the same step as any draw."""
        seats = range(s.num_players)
        verb = "got" if any(is_in(s, seat) != is_in(after, seat) for seat in seats) else "drew"
        for seat in seats:
            old, new = s.players[seat], after.players[seat]
            if (count := sum(new.hand) - sum(old.hand)) > 0:
                had, has = (p.hand if seat == self._observer else p.seen for p in (old, new))
                known = [title(Card(c)) for c in HAND_CARDS for _ in range(has[c] - had[c])]
                unknown = [counted(count - len(known), "other card" if known else "card")] * (
                    count > len(known)
                )
                yield sentence(f"{self._who(seat)} {verb} {joined(known + unknown)}")
