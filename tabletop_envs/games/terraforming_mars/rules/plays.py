"""Playing a card, and using one."""

from tabletop_envs.core import EVERYONE, compiled
from tabletop_envs.games.terraforming_mars.card_sets import is_project
from tabletop_envs.games.terraforming_mars.content.catalog import BEGINNER_CORPORATION
from tabletop_envs.games.terraforming_mars.modules.colonies import tiles as colonies
from tabletop_envs.games.terraforming_mars.rules.agenda import (
    announce,
    fire_per_tag,
    sees,
    then,
    then_script,
)
from tabletop_envs.games.terraforming_mars.rules.card_numbers import (
    constant_of,
    cost_of,
    discount_of,
    perk_of,
    requirements_of,
)
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate, parameter_value, sum_of
from tabletop_envs.games.terraforming_mars.rules.forecast import is_possible
from tabletop_envs.games.terraforming_mars.rules.money import card_price, currencies_for
from tabletop_envs.games.terraforming_mars.rules.piles import move_card
from tabletop_envs.games.terraforming_mars.rules.tracks import TRACK_STEPS
from tabletop_envs.games.terraforming_mars.scripts import NO_SCRIPT
from tabletop_envs.games.terraforming_mars.state import MarsState, Tableau, Zone, perk, uses
from tabletop_envs.games.terraforming_mars.tables import (
    CARDS,
    COSTLY,
    TRIGGERS,
    Requirement,
    has_icon,
    instructions,
)
from tabletop_envs.games.terraforming_mars.terms import (
    NO_HEX,
    Count,
    Happening,
    Kind,
    Module,
    Op,
    Parameter,
    Perk,
    Tag,
)


@compiled
def meets_requirements(
    s: MarsState, seat: int, card: int, ignores_parameters: bool = False
) -> bool:
    """Leeway widens the limits on global parameters. Each wild tag fills one gap among the tags."""
    tags, tags_missing = s.players[seat].tableau.tags, 0
    for need in requirements_of(s, card):
        if need.measure.count == Count.TAGS:
            tags_missing += max(0, need.limit - sum_of(tags, need.measure.of))
        elif need.measure.count == Count.PARAMETER:
            if not ignores_parameters and steps_amiss(s, seat, need) > 0:
                return False
        elif shortfall(s, seat, need) > 0:
            return False
    return tags_missing <= tags[Tag.WILD]


@compiled
def shortfall(s: MarsState, seat: int, need: Requirement) -> int:
    """By how much a count misses a requirement."""
    short = need.limit - evaluate(s, need.measure, seat)
    return -short if need.is_maximum else short


@compiled
def steps_amiss(s: MarsState, seat: int, need: Requirement) -> int:
    """By how many steps a global parameter misses a requirement, after leeway."""
    parameter = need.measure.of
    leeway = perk(s, seat, Perk.LEEWAY) + s.players[seat].next_leeway
    if parameter == Parameter.VENUS:
        leeway += perk(s, seat, Perk.VENUS_LEEWAY)
    short = (need.limit - parameter_value(s, parameter)) // TRACK_STEPS[parameter]
    return (-short if need.is_maximum else short) - leeway


@compiled
def can_play(
    s: MarsState, seat: int, card: int, discount: int = 0, ignores_parameters: bool = False
) -> bool:
    if not meets_requirements(s, seat, card, ignores_parameters):
        return False
    price = card_price(s, seat, card, discount)
    return is_possible(s, seat, card, CARDS[card].play, price, currencies_for(card))


@compiled
def play_project(s: MarsState, seat: int, card: int, discount: int = 0) -> None:
    then(s, Op.PAY, seat, card_price(s, seat, card, discount), currencies_for(card), card=card)
    resolve_card(s, seat, card)


@compiled
def resolve_card(s: MarsState, seat: int, card: int) -> None:
    """Its triggers come before its own effect, unless that opens with a choice."""
    if card != BEGINNER_CORPORATION:
        move_card(s, card, Zone.TABLE + seat, EVERYONE)
        add_to_tableau(s, s.players[seat].tableau, card)
    s.players[seat].next_discount = s.players[seat].next_leeway = 0
    s.just_played, s.last_hex = card, NO_HEX
    script = CARDS[card].play
    if not opens_with_choice(script):
        _announce_card(s, seat, card)
    then_script(s, script, seat, card)
    if opens_with_choice(script):
        _announce_card(s, seat, card)
    _announce_tags(s, seat, card, True)


@compiled
def opens_with_choice(script: int) -> bool:
    """Such an effect comes before its triggers, so that what they bring in cannot pay for it."""
    return script != NO_SCRIPT and instructions(script)[0].step.op in (Op.CHOOSE, Op.BUILD_COLONY)


@compiled
def add_to_tableau(s: MarsState, tableau: Tableau, card: int) -> None:
    """An event leaves only its points, and its place in the count of events."""
    facts = CARDS[card]
    tableau.kinds[facts.kind] += 1
    if facts.points.count == Count.NOTHING:
        tableau.fixed_points += constant_of(s, facts.points)
    if facts.kind == Kind.EVENT:
        return
    for tag in Tag:
        tableau.tags[tag] += facts.tags[tag]
        tableau.discounts[tag] += discount_of(s, card, tag)
    for which in Perk:
        tableau.perks[which] += perk_of(s, card, which)
    tableau.with_requirements += len(requirements_of(s, card)) > 0
    tableau.costly += is_project(card) and cost_of(s, card) >= COSTLY


@compiled
def _announce_card(s: MarsState, seat: int, card: int) -> None:
    facts = CARDS[card]
    if is_project(card) and cost_of(s, card) >= COSTLY:
        announce(s, Happening.COSTLY_PROJECT, seat)
    if facts.points.count != Count.NOTHING or constant_of(s, facts.points) > 0:
        announce(s, Happening.SCORING_CARD, seat)
    if facts.kind == Kind.EVENT:
        announce(s, Happening.EVENT, seat)
        if has_icon(card, Tag.SPACE):
            announce(s, Happening.SPACE_EVENT, seat)
    if uses(s, Module.COLONIES):
        colonies.notice_card(s, seat, card)
    _announce_tags(s, seat, card, False)


@compiled
def _announce_tags(s: MarsState, seat: int, card: int, late: bool) -> None:
    for trigger in TRIGGERS:
        if trigger.tags and trigger.is_late == late and sees(s, trigger, seat):
            fire_per_tag(s, trigger, card)
