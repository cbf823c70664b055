"""Terakh in words."""

from collections.abc import Iterator

from tabletop_envs.core import Array, is_over
from tabletop_envs.core.words import listed, seat_name, title
from tabletop_envs.games.terakh import house
from tabletop_envs.games.terakh.actions import tile_name
from tabletop_envs.games.terakh.board import holds
from tabletop_envs.games.terakh.cards import has_rune_for
from tabletop_envs.games.terakh.combat import identify, lead, total
from tabletop_envs.games.terakh.deeds import has_origin
from tabletop_envs.games.terakh.elders import is_in
from tabletop_envs.games.terakh.powers import FIRST_POWER, POWER_NAMES, POWERS_END
from tabletop_envs.games.terakh.rounds import seat_at
from tabletop_envs.games.terakh.state import (
    Card,
    Clan,
    Deck,
    Effect,
    Fighter,
    PastCombat,
    Phase,
    Player,
    Rune,
    Strength,
    TerakhState,
    Unit,
    Whereabouts,
)
from tabletop_envs.games.terakh.tables import COLOURS, COMBAT_ROWS, Tables, TerakhConfig
from tabletop_envs.games.terakh.text_board import KEY, draw_board

REMINDERS = {
    Card.BERSERK: f"attacking: +{house.BERSERK_BONUS}",
    Card.WEAKNESS: f"combat: the other side -{house.WEAKNESS_PENALTY}",
    Card.PENETRATE: "combat: the other unit's bonus counts 0",
    Card.FATE: "combat: roll your die again",
    Card.SWITCH_ROLLS: "combat: exchange the dice",
    Card.REFLECT: "defending: a failed attack beats the attacker",
    Card.PEACE: "defending: no result",
    Card.NEGLECT_SPELL: "combat: undo the other side's card",
    Card.SURGE: f"{house.SURGE_MANA} more mana",
    Card.STRIDE: "an Inka or your Elder moves up to 2",
    Card.SHOVE: "move an enemy Inka 1",
    Card.QUAKE: "rotate any panel",
    Card.RALLY: "revive for free",
    Card.MEND: "your Elder gains 1 hit point",
    Card.RECYCLE: "take the bottom card",
    Card.WILD_RUNE: "no runes needed until your next turn",
}
_TILE_WANTED = {
    Effect.PLACE_INKA: "a tile for an Inka",
    Effect.PLACE_ORB: "the Inka that gets the Orb",
    Effect.PLACE_ELDER: "a tile for the Elder",
    Effect.MOVE: "where to move",
    Effect.MOVE_PAST_UNITS: "where to move",
    Effect.ATTACK: "a unit to attack",
    Effect.ATTACK_TWICE: "a unit to attack",
    Effect.SWAP_WITH_INKA: "an Inka to change places with",
    Effect.SWAP: "a unit to change places with",
    Effect.REVIVE: "where to revive an Inka",
    Effect.ROTATE: "a panel to rotate, by its portal",
    Effect.SHOVE: "an enemy Inka to move",
    Effect.STRIDE: "a unit to move up to 2 tiles",
}


def describe(s: TerakhState, config: TerakhConfig, seat: int) -> str:
    t = config.tables
    lines = [f"Terakh. {heading(s, t)}", *draw_board(s, config.shapes[s.board]), KEY]
    lines.append(_modifiers(t))
    for other in range(s.num_players):
        lines += _player(s, t, other, seat)
    for clan, orb in zip(Clan, s.orbs, strict=True):
        if orb.whereabouts == Whereabouts.LOOSE:
            lines.append(f"The {title(clan)} Orb lies on {tile_name(orb.tile)}.")
    lines.append(_deck(s.deck))
    lines += past_combats(s)
    if not is_over(s):
        lines += decision(s)
    return "\n".join(lines)


def heading(s: TerakhState, t: Tables) -> str:
    stage = f"Round {s.round} of {t.max_rounds}" if s.round else "Set-up"
    order = [seat_at(s, place) for place in range(s.num_players)]
    return f"{stage}. Order of seats: {listed(seat for seat in order if is_in(s, seat))}."


def _cards(copies: Array[int]) -> Iterator[tuple[Card, str]]:
    for card, count in zip(Card, copies, strict=False):
        if count:
            yield card, title(card) + (f" x{count}" if count > 1 else "")


def _player(s: TerakhState, t: Tables, seat: int, observer: int) -> Iterator[str]:
    player = s.players[seat]
    who = f"{seat_name(seat, observer)}, {COLOURS[player.clan]} {title(player.clan)}"
    if not is_in(s, seat):
        yield f"{who}: out."
        return
    yield f"{who}: hit points {player.hit_points}, {belongings(player)}."
    for other, kin in enumerate(s.players[: s.num_players]):
        if holds(s, seat, s.orbs[kin.clan]):
            commands = other != seat and is_in(s, other)
            yield f"  {idol(s, kin.clan)}" + f", commands the Inkas of seat {other}" * commands
            if seat == observer:
                yield f"    (Mods, mana): {_costs(t, s.orbs[kin.clan].acts_as)}"
    if seat == observer:
        for card, name in _cards(player.hand):
            yield f"  {name} - {reminder(s, t, seat, card)}"


def reminder(s: TerakhState, t: Tables, seat: int, card: Card) -> str:
    rune, lacks = t.runes[card], not has_rune_for(s, t, seat, card)
    needs = f" [{rune.name.lower()}{', which you lack' * lacks}]"
    return REMINDERS[card] + needs * (rune != Rune.NONE)


def belongings(player: Player) -> str:
    seen = listed(name for _, name in _cards(player.seen))
    return (
        f"Inkas off the board {player.reserve}, cards {sum(player.hand)}"
        + f" (seen: {seen})" * bool(seen)
        + ", Wild Rune" * player.has_wild_rune
    )


def idol(s: TerakhState, clan: Clan) -> str:
    orb = s.orbs[clan]
    return (
        f"{title(clan)} on {tile_name(orb.tile)}: A-mods {orb.a_mods}, D-mods {orb.d_mods}"
        + f", acts as the {title(orb.acts_as)}" * (orb.acts_as != clan)
        + f", has {'used Shield' if clan == Clan.GUARDIAN else 'drawn'} this turn" * orb.is_spent
    )


def _costs(t: Tables, clan: Clan) -> str:
    return listed(
        f"{POWER_NAMES[n].partition(': ')[2]} ({t.costs[n].mods}, {t.costs[n].mana})"
        for n in range(FIRST_POWER[clan], POWERS_END[clan])
    )


def _modifiers(t: Tables) -> str:
    rows = (f"{name} {t.attack[unit]:+}/{t.defence[unit]:+}" for name, unit in COMBAT_ROWS.items())
    return f"Attack/defence: {listed(rows)} (an A-mod in attack, a D-mod in defence)."


def _deck(deck: Deck) -> str:
    public = map(title, deck.cards[deck.hidden : deck.size])
    parts = [f"{deck.hidden} hidden"] * (deck.hidden > 0) + [*public]
    return f"Deck, from the top: {listed(parts, 'empty')}."


def _unit(s: TerakhState, number: int) -> str:
    fighter = Fighter()
    identify(s, number, fighter)
    return _fighter(fighter)


def _fighter(fighter: Fighter) -> str:
    kind = fighter.orb if fighter.unit == Unit.IDOL else fighter.unit
    return f"seat {fighter.owner}'s {title(kind)} on {tile_name(fighter.tile)}"


def _strength(strength: Strength) -> str:
    parts = f"die {strength.die}, unit {strength.modifier:+}, answers {strength.extra:+}"
    return f"{total(strength)} ({parts})"


def past_combats(s: TerakhState) -> list[str]:
    """The latest combats, oldest first."""
    return [_past_combat(past) for past in s.past_combats if past.round]


def _past_combat(past: PastCombat) -> str:
    standing = past.standing
    if standing.is_peaceful:
        result = "Peace left no result"
    elif lead(standing) > 0:
        result = "The attack won"
    else:
        result = "The attack failed" + ", and Reflect beat the attacker" * standing.is_reflected
    return (
        f"In round {past.round}, {_fighter(past.attacker)} attacked {_fighter(past.defender)}:"
        f" {_strength(standing.attack)} to {_strength(standing.defence)}. {result}."
    )


def decision(s: TerakhState) -> Iterator[str]:
    deed, origin = s.deed, tile_name(s.deed.origin)
    if s.round:
        yield f"It is seat {s.active}'s turn, with {s.mana} mana."
    if deed.waiting:
        yield f"Still to be attacked: {listed(map(tile_name, deed.targets[: deed.waiting]))}."
    match s.phase:
        case Phase.TILE:
            actor = f", for {_unit(s, deed.origin)}" if has_origin(s) else ""
            more = f" ({deed.unnamed} to name)" * (deed.unnamed > 1)
            yield f"Seat {s.player} chooses {_TILE_WANTED[deed.effect]}{more}{actor}."
        case Phase.SIDE:
            yield f"Seat {s.player} chooses a side for the Inka that is revived on {origin}."
        case Phase.DIRECTION:
            yield f"Seat {s.player} chooses which way to rotate panel {origin[0]}."
        case Phase.ORB:
            use = "whose actions to borrow" if deed.effect == Effect.BORROW else "to pick up"
            yield f"Seat {s.player} chooses an Orb {use}, for {_unit(s, deed.origin)}."
        case Phase.MOD:
            yield f"Seat {s.player} has won an attack, and may give an Idol a Mod."
        case Phase.ANSWER:
            yield from _combat(s)


def _combat(s: TerakhState) -> Iterator[str]:
    now = s.combat.now
    yield f"Attack by {_unit(s, s.deed.origin)}: {_strength(now.attack)}."
    yield f"Defence by {_unit(s, s.combat.defender)}: {_strength(now.defence)}."
    if now.is_peaceful:
        result = "Peace leaves it with no result"
    elif lead(now) > 0:
        result = "the attack wins" + ", with Reflect waiting for it to fail" * now.is_reflected
    else:
        result = "the attack fails" + ", and Reflect beats the attacker" * now.is_reflected
    last = ""
    if s.combat.follows_a_card:
        last = f" {title(s.deck.cards[s.deck.size - 1])}"
    elif s.combat.passes:
        last = " a pass, and passing too ends the combat"
    yield f"As it stands, {result}. Seat {s.player} may answer{last}."
