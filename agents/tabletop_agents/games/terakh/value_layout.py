"""The inputs of the value network of Terakh. `value_features` fills them in."""

from typing import Annotated

from tabletop_agents.value.features import Input
from tabletop_envs.core import MAX_SEATS, Array, Record
from tabletop_envs.games.terakh.state import (
    HAND_CARDS,
    HIT_POINTS,
    MANA,
    MOST_MODS,
    PANEL_TILES,
    RUNES,
    Clan,
    Effect,
    Phase,
    Unit,
)

FARTHEST = 6
_KINDS = len(Unit) - 1
ByKind = Annotated[Array[Input], _KINDS]
ByDistance = Annotated[Array[Input], FARTHEST]
ByCard = Annotated[Array[Input], len(HAND_CARDS)]
ByMana = Annotated[Array[Input], MANA + 2]
ByHitPoints = Annotated[Array[Input], HIT_POINTS]


class IdolFeatures(Record):
    mods: Annotated[Array[Input], MOST_MODS + 1]
    a_mods: Input
    from_prey: ByDistance
    shares_preys_panel: Input
    #: The enemy units that are 1, 2 and 3 steps away.
    targets: Annotated[Array[Input], 3]
    is_spent: Input


class Side(Record):
    """The observer, or all its rivals as one. So what is learned in a duel holds at any table.

    A side's prey is the nearest Elder of the other side, and its enemies are that side's units.
    """

    is_active: Input
    is_deciding: Input
    plays_later: Input
    is_out: Input
    hit_points: ByHitPoints
    hand_size: Annotated[Array[Input], 6]
    has_wild_rune: Input
    on_rune: Annotated[Array[Input], len(RUNES)]
    units: ByKind
    a_mods: Input
    d_mods: Input
    commands_others: Input
    #: By kind of unit.
    from_prey: Annotated[Array[ByDistance], _KINDS]
    nearest_to_prey: ByDistance
    guards_at_home: Annotated[Array[Input], 2]
    on_portal: ByKind
    open_sides: Annotated[Array[Input], 3]
    elder_tile: Annotated[Array[Input], PANEL_TILES]
    #: By kind of defender: the chances of the attacks that its units could make at once, the best
    #: of them, the best that it has the mana for now, and the best of an Idol.
    threats: ByKind
    best_threat: ByKind
    threats_now: ByKind
    idol_threats: ByKind
    #: The best chance of an attack after one step, and the same with the mana for it.
    threats_after_step: ByKind
    steps_now: ByKind
    #: By the mana that it would take, from 2: the best chance of a blow at an Elder.
    blows: Annotated[Array[Input], MANA - 1]
    #: With a whole turn's mana, and with what it has now: the wounds that one unit could expect to
    #: deal, the chance that they are fatal, and the chance of beating a guard and then its Elder.
    wounds: Annotated[Array[Input], 2]
    fatal: Annotated[Array[Input], 2]
    breach: Annotated[Array[Input], 2]
    #: The wounds that all its units could expect, if each had a whole turn.
    pressure: Input
    #: The best of those among the enemy Inkas that it commands.
    treason: Input
    nearest_orb: Annotated[Array[Input], 4]
    #: Its Inkas by their tiles, and those that are side by side.
    inka_tiles: Annotated[Array[Input], PANEL_TILES]
    together: Input
    #: The chance of the best attack on each of its units that is not an Elder, added up.
    exposed: Input
    #: In the set-up: the fewest sides of a vacant tile that its own units do not cover.
    nest: Annotated[Array[Input], 3]
    idols: Annotated[Array[IdolFeatures], len(Clan)]


class Standings(Record):
    """All that a won combat changes."""

    own: Side
    rivals: Side
    #: In hit points over the strongest rival, and the same as the last round nears.
    lead: Input
    late_lead: Input
    #: These three are zero in a duel. They count the rivals beyond the first, the rivals' units
    #: that are nearer to the observer's Elder than to any other, and each seat's hit points.
    more_rivals: Annotated[Array[Input], MAX_SEATS - 2]
    hunters: Input
    seats: Annotated[Array[ByHitPoints], MAX_SEATS]


class CombatFeatures(Record):
    is_fresh: Input
    #: By kind of defender: the chance that it is beaten, as the combat stands.
    beaten: ByKind
    is_fought: ByKind
    attacker: ByKind
    lead: Annotated[Array[Input], 11]
    earlier_lead: Input
    dice: Annotated[Array[Input], 2]
    passes: Input
    is_reflected: Input
    is_peaceful: Input
    waiting: Input


class Features(Record):
    phase: Annotated[Array[Input], len(Phase)]
    effect: Annotated[Array[Input], len(Effect)]
    is_set_up: Input
    has_ended_turn: Input
    has_won: Input
    has_lost: Input
    final_lead: Input
    rounds_left: Annotated[Array[Input], 3]
    crises: Annotated[Array[Input], 3]
    own_mana: ByMana
    rival_mana: ByMana
    hand: ByCard
    playable: ByCard
    rivals_seen: ByCard
    #: The observer's attack, its defence, and a combat between others.
    combats: Annotated[Array[CombatFeatures], 3]
    standings: Standings
