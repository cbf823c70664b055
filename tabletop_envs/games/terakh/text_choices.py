"""What the mover is asked, and what each answer does and costs."""

from tabletop_envs.core.words import joined, sentence, title
from tabletop_envs.games.terakh import actions, combat, house, turn
from tabletop_envs.games.terakh.actions import Verb, tile_name, tile_of, verb_of
from tabletop_envs.games.terakh.board import elder_tile, lies_on, mods_of, panel_of
from tabletop_envs.games.terakh.events import prospect, unit_on
from tabletop_envs.games.terakh.idols import power_of
from tabletop_envs.games.terakh.powers import POWERS, Power
from tabletop_envs.games.terakh.state import (
    DIE,
    PANEL_TILES,
    RUNES,
    Card,
    Clan,
    Effect,
    Phase,
    Reach,
    Rune,
    TerakhState,
    Unit,
)
from tabletop_envs.games.terakh.tables import PORTAL, Tables, TerakhConfig
from tabletop_envs.games.terakh.text import REMINDERS

_TILE_QUESTIONS = {
    Effect.PLACE_INKA: "Where will you place an Inka?",
    Effect.PLACE_ORB: "Which Inka gets your Orb, and becomes your Idol?",
    Effect.PLACE_ELDER: "Where will you place your Elder?",
    Effect.MOVE: "Where will you move {unit}?",
    Effect.MOVE_PAST_UNITS: "Where will you move {unit}?",
    Effect.ATTACK: "What will you attack with {unit}?",
    Effect.ATTACK_TWICE: "What will you attack, up to twice, with {unit}?",
    Effect.SWAP_WITH_INKA: "Which Inka will change places with {unit}?",
    Effect.SWAP: "Which unit will change places with {unit}?",
    Effect.REVIVE: "Where will you revive an Inka?",
    Effect.ROTATE: "Which panel will you rotate? Pick its portal.",
    Effect.SHOVE: "Which enemy Inka will you move?",
    Effect.STRIDE: "Which unit will you move up to 2 tiles?",
}
_REACHES = {
    Reach.ANYWHERE: "anywhere",
    Reach.ADJACENT: "1 tile away",
    Reach.UP_TO_2: "up to 2 tiles away",
    Reach.UP_TO_3: "up to 3 tiles away",
    Reach.AT_2: "2 tiles away",
    Reach.AT_3: "3 tiles away",
    Reach.PANEL: "on its panel",
}
_POWERS = {
    Effect.MOVE: "moves {reach}",
    Effect.MOVE_PAST_UNITS: "moves {reach}, past any units",
    Effect.ATTACK: "attacks {targets} {reach}",
    Effect.ATTACK_TWICE: "attacks a unit {reach}, and once more if that fails",
    Effect.SWAP_WITH_INKA: "changes places with one of your Inkas",
    Effect.SWAP: "changes places with a unit {reach}",
    Effect.REVIVE: "revives an Inka {reach}",
    Effect.SHOVE: "moves an adjacent enemy Inka 1 tile",
    Effect.DRAW: "draws a card",
    Effect.HEAL: "gives your Elder 1 hit point back",
    Effect.BORROW: "takes on another Orb's actions for this turn",
}


def question(s: TerakhState, config: TerakhConfig) -> str:
    deed, at = s.deed, tile_name(s.deed.origin)
    match s.phase:
        case Phase.TURN:
            return f"You have {s.mana} mana. What will you do?"
        case Phase.TILE:
            wording = _TILE_QUESTIONS[deed.effect]
            unit = _unit(s, deed.origin) if "{unit}" in wording else ""
            return wording.format(unit=unit) + f" ({deed.unnamed} to name)" * (deed.unnamed > 1)
        case Phase.SIDE:
            return f"Which side of the Inka on {at} will be up?"
        case Phase.DIRECTION:
            return f"Which way will you rotate panel {at[0]}?"
        case Phase.ORB if deed.effect == Effect.BORROW:
            return "Whose actions will the Shade borrow for this turn?"
        case Phase.ORB:
            return f"Which Orb will the Inka on {at} pick up?"
        case Phase.MOD:
            return "You won the attack. Which Mod will you give to an Idol?"
    fight = f"{_unit(s, deed.origin)} attacks {_unit(s, s.combat.defender)}"
    return f"{sentence(fight, [prospect(s.combat.now)])} Will you answer?"


def label(s: TerakhState, config: TerakhConfig, action: int) -> str:
    t = config.tables
    if action in actions.CAST:
        card = Card(action - actions.CAST.start)
        return f"Cast {title(card)} for free ({REMINDERS[card]})."
    if s.phase == Phase.TURN:
        return sentence(_action(s, t, action))
    return sentence(
        _tile(s, t, tile_of(action)) if s.phase == Phase.TILE else _answer(s, t, action)
    )


def _unit(s: TerakhState, tile: int) -> str:
    return unit_on(s, tile, s.player)


def _modifiers(t: Tables, unit: Unit) -> str:
    return f"{t.attack[unit]:+} in attack, {t.defence[unit]:+} in defence"


def _power(power: Power) -> str:
    targets = "a unit" if power.targets == 1 else f"{power.targets} units"
    return _POWERS[power.effect].format(reach=_REACHES[power.reach], targets=targets)


def _action(s: TerakhState, t: Tables, action: int) -> str:
    if action == actions.END_TURN:
        return "end your turn" + f", and lose the {s.mana} mana left" * bool(s.mana)
    if action == actions.ROTATE:
        panel = tile_name(elder_tile(s, s.active))[0]
        return f"rotate panel {panel}, with all that is on it, for {turn.ROTATE_MANA} mana"
    if action == actions.REVIVE:
        return f"revive an Inka on a portal for {turn.REVIVE_MANA} mana"
    if action not in actions.ON_TILE:
        clan, number = power_of(action)
        deed = f"{_unit(s, s.orbs[clan].tile)} {_power(POWERS[number])}"
        return f"{deed}, for {t.costs[number].mana} mana"
    tile = tile_of(action)
    unit = _unit(s, tile)
    match verb_of(action):
        case Verb.MOVE:
            return f"move {unit} one tile for {turn.MOVE_MANA} mana"
        case Verb.ATTACK:
            return f"attack with {unit} for {turn.COMBAT_MANA} mana"
        case Verb.FLIP:
            side = Unit.READY if s.tiles[tile].unit == Unit.GUARD else Unit.GUARD
            return f"flip {unit} to {title(side)} ({_modifiers(t, side)}) for {turn.FLIP_MANA} mana"
    return f"pick up an Orb with {unit}, which becomes an Idol, for {turn.ACQUIRE_MANA} mana"


def _tile(s: TerakhState, t: Tables, tile: int) -> str:
    name, origin = tile_name(tile), s.deed.origin
    match s.deed.effect:
        case Effect.ATTACK | Effect.ATTACK_TWICE:
            edge = combat.attack_modifier(s, t, origin) - combat.defence_modifier(
                s, t, origin, tile
            )
            wins = sum(own + edge > other for own in range(DIE) for other in range(DIE))
            return f"attack {_unit(s, tile)}: before any cards, {wins / DIE**2:.0%} of rolls win"
        case Effect.ROTATE:
            return f"rotate panel {name[0]}"
        case Effect.SHOVE | Effect.STRIDE:
            return f"move {_unit(s, tile)}"
        case Effect.SWAP | Effect.SWAP_WITH_INKA:
            return f"change places with {_unit(s, tile)}"
        case Effect.PLACE_ORB:
            return f"give it to the Inka on {name}"
    notes = [
        f"the {rune.name.lower()} rune"
        for rune in map(Rune, RUNES)
        if s.runes[panel_of(tile)][rune] == tile
    ]
    notes += ["a portal"] * (tile % PANEL_TILES == PORTAL)
    notes += [f"the {title(clan)} Orb" for clan in Clan if lies_on(s.orbs[clan], tile)]
    verb = "move it to" if s.deed.effect in (Effect.MOVE, Effect.MOVE_PAST_UNITS) else "place it on"
    return f"{verb} {name}" + f", which has {joined(notes)}" * bool(notes)


def _answer(s: TerakhState, t: Tables, action: int) -> str:
    if action in actions.A_MOD or action in actions.D_MOD:
        is_attack = action in actions.A_MOD
        orb = s.orbs[action - (actions.A_MOD if is_attack else actions.D_MOD).start]
        gain = (
            f"{t.attack[Unit.IDOL]:+} in attack"
            if is_attack
            else f"{t.defence[Unit.IDOL]:+} in defence"
        )
        return f"give {_unit(s, orb.tile)} {'an A' if is_attack else 'a D'}-mod: {gain}"
    if action in actions.ORB:
        clan = title(Clan(action - actions.ORB.start))
        return f"act as the {clan}" if s.deed.effect == Effect.BORROW else f"pick up the {clan} Orb"
    if s.phase == Phase.SIDE:
        side = Unit.GUARD if action == actions.GUARD_SIDE else Unit.READY
        return f"{title(side)} side up: {_modifiers(t, side)}"
    if s.phase == Phase.DIRECTION:
        return f"rotate it a third of a turn {actions.ACTIONS.names[action]}"
    if action == actions.SHIELD:
        bonus = house.SHIELD_BONUS[mods_of(s.orbs[Clan.GUARDIAN])]
        return f"use the Guardian's Shield, once in this turn: {bonus:+} in defence"
    if s.phase == Phase.MOD:
        return "give no Mod"
    return (
        "pass, which ends the combat" if s.combat.passes else "pass, and let the other side answer"
    )
