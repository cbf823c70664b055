"""A combat: the roll, the answers, the result and the Mod."""

from tabletop_envs.core import Array, clamp, clear, compiled, roll
from tabletop_envs.games.terakh import house
from tabletop_envs.games.terakh.actions import A_MOD, D_MOD, PASS
from tabletop_envs.games.terakh.board import (
    distance,
    exchange,
    holds,
    is_own,
    is_vacant,
    mods_of,
    orb_held_on,
    panel_of,
    remove,
)
from tabletop_envs.games.terakh.elders import wound
from tabletop_envs.games.terakh.rounds import resume_turn
from tabletop_envs.games.terakh.state import (
    DIE,
    MOST_MODIFIER,
    MOST_MODS,
    MOST_TARGETS,
    Clan,
    Downfall,
    Effect,
    Fighter,
    Orb,
    Phase,
    Standing,
    Strength,
    TerakhState,
    Unit,
)
from tabletop_envs.games.terakh.tables import Tables


@compiled
def attack_modifier(s: TerakhState, t: Tables, attacker: int) -> int:
    unit = s.tiles[attacker].unit
    if unit == Unit.IDOL:
        return t.attack[unit] * s.orbs[orb_held_on(s, attacker)].a_mods
    return t.attack[unit]


@compiled
def defence_modifier(s: TerakhState, t: Tables, attacker: int, defender: int) -> int:
    """A Shade with 2 Mods ignores D-mods."""
    unit = s.tiles[defender].unit
    if unit != Unit.IDOL:
        return t.defence[unit]
    shade = s.orbs[Clan.SHADE]
    pierces = shade.acts_as == Clan.SHADE and mods_of(shade) >= house.SHADE_PIERCES_WITH
    if pierces and shade.tile == attacker:
        return 0
    return t.defence[unit] * s.orbs[orb_held_on(s, defender)].d_mods


@compiled
def total(strength: Strength) -> int:
    return strength.die + strength.modifier + strength.extra


@compiled
def add_extra(strength: Strength, points: int) -> None:
    strength.extra = clamp(strength.extra + points, -MOST_MODIFIER, MOST_MODIFIER)


@compiled
def lead(standing: Standing) -> int:
    """The attack wins only if this is above 0."""
    return total(standing.attack) - total(standing.defence)


@compiled
def next_attack(s: TerakhState, t: Tables) -> None:
    """Each target has a combat of its own, if it and the attacker are still on the board."""
    deed, combat = s.deed, s.combat
    while deed.waiting and not is_vacant(s.tiles[deed.origin]):
        defender = deed.targets[0]
        deed.waiting -= 1
        deed.targets[: deed.waiting] = deed.targets[1 : deed.waiting + 1]
        deed.targets[deed.waiting] = 0
        if not is_vacant(s.tiles[defender]):
            clear(combat)
            combat.defender = defender
            combat.now.attack.die = roll(s, DIE)
            combat.now.attack.modifier = attack_modifier(s, t, deed.origin)
            combat.now.defence.die = roll(s, DIE)
            combat.now.defence.modifier = defence_modifier(s, t, deed.origin, defender)
            s.phase, s.player = Phase.ANSWER, s.tiles[defender].owner
            return
    resume_turn(s)


@compiled
def is_defending(s: TerakhState) -> bool:
    """Of the player who is to answer."""
    return s.player != s.active


@compiled
def can_shield(s: TerakhState, t: Tables) -> bool:
    """Once a turn, for the Guardian itself or an own unit that is near enough."""
    guardian, defender = s.orbs[Clan.GUARDIAN], s.combat.defender
    if not (is_defending(s) and holds(s, s.player, guardian)) or guardian.is_spent:
        return False
    mods = mods_of(guardian)
    if mods >= house.SHIELD_COVERS_PANEL_WITH and panel_of(guardian.tile) == panel_of(defender):
        return True
    return distance(t.boards[s.board], guardian.tile, defender) <= house.SHIELD_STEPS[mods]


@compiled
def shield(s: TerakhState) -> None:
    guardian = s.orbs[Clan.GUARDIAN]
    guardian.is_spent = True
    add_extra(s.combat.now.defence, house.SHIELD_BONUS[mods_of(guardian)])
    hand_to_other_side(s, 0, False)


@compiled
def might_answer(s: TerakhState, t: Tables) -> bool:
    """On public facts alone: any card in hand counts."""
    return any(s.players[s.player].hand) or can_shield(s, t)


@compiled
def hand_to_other_side(s: TerakhState, passes: int, follows_a_card: bool) -> None:
    s.combat.passes, s.combat.follows_a_card = passes, follows_a_card
    s.player = s.active if is_defending(s) else s.tiles[s.combat.defender].owner


@compiled
def give_no_answer(s: TerakhState, t: Tables) -> None:
    """The second pass in a row decides the combat."""
    if s.combat.passes == 0:
        hand_to_other_side(s, 1, False)
        return
    remember(s)
    if s.combat.now.is_peaceful:
        next_attack(s, t)
    elif lead(s.combat.now) > 0:
        win(s, t)
    else:
        if s.combat.now.is_reflected:
            beat(s, s.deed.origin, s.tiles[s.combat.defender].owner, Downfall.REFLECT)
        next_attack(s, t)


@compiled
def remember(s: TerakhState) -> None:
    """Before the result moves any unit."""
    for age in range(1, MOST_TARGETS):
        s.past_combats[age - 1] = s.past_combats[age]
    past = s.past_combats[MOST_TARGETS - 1]
    past.round, past.standing = s.round, s.combat.now
    identify(s, s.deed.origin, past.attacker)
    identify(s, s.combat.defender, past.defender)


@compiled
def identify(s: TerakhState, tile: int, fighter: Fighter) -> None:
    clear(fighter)
    fighter.unit, fighter.owner, fighter.tile = s.tiles[tile].unit, s.tiles[tile].owner, tile
    if fighter.unit == Unit.IDOL:
        fighter.orb = orb_held_on(s, tile)


@compiled
def win(s: TerakhState, t: Tables) -> None:
    """An Inka or an Elder advances if it can, and an own unit earns a Mod."""
    attacker, defender = s.deed.origin, s.combat.defender
    earns_mod = is_own(s.tiles[attacker], s.active)
    beat(s, defender, s.active, Downfall.ATTACK)
    if s.tiles[attacker].unit != Unit.IDOL and is_vacant(s.tiles[defender]):
        exchange(s, attacker, defender)
        s.deed.origin = defender
    if s.deed.effect == Effect.ATTACK_TWICE:
        s.deed.waiting = 0
        clear(s.deed.targets)
    clear(s.combat)
    if earns_mod:
        s.phase, s.player = Phase.MOD, s.active
    else:
        next_attack(s, t)


@compiled
def beat(s: TerakhState, tile: int, by: int, cause: Downfall) -> None:
    """An Elder loses 1 hit point. Any other unit leaves the board."""
    if s.tiles[tile].unit == Unit.ELDER:
        wound(s, 1 << s.tiles[tile].owner, by, cause)
    else:
        remove(s, tile)


@compiled
def can_take_mod(s: TerakhState, orb: Orb) -> bool:
    return holds(s, s.active, orb) and mods_of(orb) < MOST_MODS


@compiled
def can_give_mod(s: TerakhState) -> bool:
    for orb in s.orbs:
        if can_take_mod(s, orb):
            return True
    return False


@compiled
def mark_mods(s: TerakhState, mask: Array[bool]) -> None:
    mask[PASS] = True
    for clan, orb in enumerate(s.orbs):
        mask[A_MOD[clan]] = mask[D_MOD[clan]] = can_take_mod(s, orb)


@compiled
def give_mod(s: TerakhState, t: Tables, action: int) -> None:
    if action in A_MOD:
        s.orbs[action - A_MOD.start].a_mods += 1
    else:
        s.orbs[action - D_MOD.start].d_mods += 1
    next_attack(s, t)
