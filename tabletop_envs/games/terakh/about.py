"""The full text of a tile and of the unit on it, for the picture."""

from collections.abc import Iterator

from tabletop_envs.core.words import counted, title
from tabletop_envs.games.terakh import house
from tabletop_envs.games.terakh.actions import tile_name
from tabletop_envs.games.terakh.board import lies_on, mods_of, orb_held_on, panel_of
from tabletop_envs.games.terakh.powers import FIRST_POWER, POWER_NAMES, POWERS, POWERS_END
from tabletop_envs.games.terakh.state import (
    PANEL_TILES,
    Clan,
    Effect,
    Reach,
    Rune,
    TerakhState,
    Unit,
)
from tabletop_envs.games.terakh.tables import PORTAL, Tables
from tabletop_envs.games.terakh.turn import (
    ACQUIRE_MANA,
    COMBAT_MANA,
    FLIP_MANA,
    MOVE_MANA,
    ROTATE_MANA,
)

_NAMES = {Unit.GUARD: "Inka on Guard", Unit.READY: "Ready Inka", Unit.ELDER: "Elder"}
_REACHES = {
    Reach.ANYWHERE: "anywhere",
    Reach.ADJACENT: "adjacent",
    Reach.UP_TO_2: "up to 2 tiles",
    Reach.UP_TO_3: "up to 3 tiles",
    Reach.AT_2: "at distance 2",
    Reach.AT_3: "at distance 3",
    Reach.PANEL: "on its panel",
}
#: What a power's name and reach do not say.
_DETAILS = {
    Effect.MOVE_PAST_UNITS: "{}, past units",
    Effect.SWAP_WITH_INKA: "with an own Inka, {}",
    Effect.SHOVE: "an {} enemy Inka by 1 tile",
    Effect.DRAW: "a card, once a turn",
    Effect.HEAL: "an {} own Elder by 1",
    Effect.BORROW: "another Orb's actions for this turn",
}


def about_tile(s: TerakhState, t: Tables, tile: int) -> str:
    lines = [*_unit(s, t, tile)] or [f"Tile {tile_name(tile)}"]
    if tile in (runes := list(s.runes[panel_of(tile)])):
        rune = Rune(runes.index(tile)).name.lower()
        lines.append(f"The {rune} rune: a unit here lets its clan cast {rune} cards.")
    if tile % PANEL_TILES == PORTAL:
        lines.append("A portal: it is adjacent to the other portals, and Inkas are revived here.")
    lines += [f"The {title(clan)} Orb lies here." for clan in Clan if lies_on(s.orbs[clan], tile)]
    return "\n".join(lines)


def _unit(s: TerakhState, t: Tables, tile: int) -> Iterator[str]:
    unit, owner = s.tiles[tile].unit, s.tiles[tile].owner
    if unit == Unit.IDOL:
        clan = Clan(orb_held_on(s, tile))
        yield f"Seat {owner}'s {title(clan)} Idol, on {tile_name(tile)}"
        yield from _idol(s, t, clan)
    elif unit != Unit.NONE:
        yield f"Seat {owner}'s {_NAMES[unit]}, on {tile_name(tile)}"
        yield f"Attack {t.attack[unit]:+}, defence {t.defence[unit]:+}."
        more = f"flip {FLIP_MANA}, acquire an Orb {ACQUIRE_MANA}"
        if unit == Unit.ELDER:
            yield f"Hit points: {s.players[owner].hit_points}. Without any, its seat is out."
            more = f"rotate its panel {ROTATE_MANA}"
        yield f"Mana: move {MOVE_MANA}, attack {COMBAT_MANA}, {more}."


def _idol(s: TerakhState, t: Tables, clan: Clan) -> Iterator[str]:
    orb = s.orbs[clan]
    attack, defence = t.attack[Unit.IDOL] * orb.a_mods, t.defence[Unit.IDOL] * orb.d_mods
    mods = f"{counted(orb.a_mods, 'A-mod')} and {counted(orb.d_mods, 'D-mod')}"
    yield f"Attack {attack:+}, defence {defence:+}, with {mods}."
    if orb.acts_as != clan:
        yield f"It acts as the {title(orb.acts_as)} in this turn."
    for number in range(FIRST_POWER[orb.acts_as], POWERS_END[orb.acts_as]):
        power, cost = POWERS[number], t.costs[number]
        name = POWER_NAMES[number].partition(": ")[2].capitalize()
        detail = _DETAILS.get(power.effect, "{}").format(_REACHES[power.reach])
        needs = f", and needs {counted(cost.mods, 'Mod')}" * (cost.mods > mods_of(orb))
        yield f"{name} ({detail}): {cost.mana} mana{needs}."
    if orb.acts_as == Clan.SHADE:
        yield f"With {house.SHADE_PIERCES_WITH} Mods, its attacks ignore D-mods."
    if clan == Clan.GUARDIAN:
        bonus, steps = house.SHIELD_BONUS[mods_of(orb)], house.SHIELD_STEPS[mods_of(orb)]
        panel = " or on its panel" * (mods_of(orb) >= house.SHIELD_COVERS_PANEL_WITH)
        own = f"an own unit within {counted(steps, 'tile')}{panel}"
        yield f"Shield, free once in each player's turn: {bonus:+} defence for itself or {own}."
