"""A player's played cards, rating, production and resources in a typed position."""

from tabletop_envs.core import Position, Section
from tabletop_envs.games.terraforming_mars.card_sets import EVERY_CARD, Listing, include
from tabletop_envs.games.terraforming_mars.content.catalog import BEGINNER_CORPORATION, CARD_NAMES
from tabletop_envs.games.terraforming_mars.modules.prelude import waive_first_action
from tabletop_envs.games.terraforming_mars.positions.cards import Dealer
from tabletop_envs.games.terraforming_mars.rules.card_numbers import cost_of
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.plays import add_to_tableau
from tabletop_envs.games.terraforming_mars.rules.tiles import mined_metal
from tabletop_envs.games.terraforming_mars.rules.tracks import (
    TRACK_GOALS,
    TRACK_STARTS,
    TRACK_STEPS,
    steps_left,
)
from tabletop_envs.games.terraforming_mars.scripts import NO_SCRIPT, Instruction
from tabletop_envs.games.terraforming_mars.state import (
    LOWEST_MC_PRODUCTION,
    MarsState,
    Zone,
    played,
)
from tabletop_envs.games.terraforming_mars.tables import CARDS, instructions
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Deck, Op, Parameter, Resource, word

_MOST = 10_000
_RESOURCES = {word(resource): resource for resource in Resource} | {
    "megacredits": Resource.MC,
    "money": Resource.MC,
    "M€": Resource.MC,
    "plant": Resource.PLANTS,
}


def tableau(s: MarsState, seat: int) -> list[int]:
    return [*played(s, seat, EVERY_CARD, Listing())]


def steps_of(s: MarsState, seat: int, op: Op) -> list[tuple[int, Instruction]]:
    """Those that the seat's cards took when they were played, each with its card."""
    player, found = s.players[seat], []
    for card in tableau(s, seat):
        scripts = (
            CARDS[card].play,
            NO_SCRIPT if player.owes_first_action else CARDS[card].first_action,
        )
        lines = (line for script in scripts if script != NO_SCRIPT for line in instructions(script))
        found += [(card, line) for line in lines if line.step.op == op]
    return found


def play_cards(s: MarsState, seat: int, typed: Section, dealer: Dealer) -> None:
    """A corporation that is left out is the Beginner's, which has no effect."""
    player, corporation = s.players[seat], dealer.reveal_corporation(typed, seat, Zone.TABLE)
    player.corporation = BEGINNER_CORPORATION if corporation == NO_CARD else corporation
    player.is_beginner = player.corporation == BEGINNER_CORPORATION
    dealer.place(typed, "tableau", [Deck.PROJECTS, Deck.PRELUDES], Zone.TABLE + seat)
    dealer.place(typed, "preludes", [Deck.PRELUDES], Zone.TABLE + seat)
    cards = tableau(s, seat)
    for card in cards:
        add_to_tableau(s, player.tableau, card)
    usable = {CARD_NAMES[card]: card for card in cards if CARDS[card].action}
    for card in typed.names("used", "played card with an action", usable):
        include(s.cards.used, card)
    has_first_action = CARDS[player.corporation].first_action != NO_SCRIPT
    is_fresh = s.generation == 1 and "tableau" not in typed
    player.owes_first_action = has_first_action and not typed.switch(
        "first_action_taken", not is_fresh
    )


def set_economy(s: MarsState, seat: int, position: Position) -> None:
    """Yours comes first: an opponent whose cards are left out is taken to produce as you do."""
    player, typed = s.players[seat], position.players[seat]
    waive_first_action(s)
    done = sum(
        (TRACK_GOALS[p] - TRACK_STARTS[p]) // TRACK_STEPS[p] - steps_left(s, p) for p in Parameter
    )
    player.rating = typed.integer("tr", player.rating + done // s.num_players, 0, _MOST)
    _set_production(s, seat, typed)
    if s.generation > 1 and not any(key in typed for key in ("production", "tableau")):
        player.production[:] = [*s.players[position.seat].production]
    if "resources" not in typed:
        player.stock[:] = [max(0, amount) for amount in player.production]
        income = player.rating + player.production[Resource.MC]
        player.stock[Resource.MC] = (
            cost_of(s, player.corporation) if s.generation == 1 else max(0, income)
        )
    holders = {CARD_NAMES[c]: len(Resource) + c for c in tableau(s, seat) if CARDS[c].holds}
    stock = typed.section("resources")
    for number, key in stock.keys(
        "resource, or played card that holds some", _RESOURCES | holders
    ).items():
        amount = stock.integer(key, 0, 0, _MOST)
        if number < len(Resource):
            player.stock[number] = amount
        else:
            s.cards.tokens[number - len(Resource)] = amount


def _set_production(s: MarsState, seat: int, typed: Section) -> None:
    """If it is left out, it is what the played cards give as they stand."""
    player, given = s.players[seat], typed.section("production")
    lowest = [LOWEST_MC_PRODUCTION * (resource == Resource.MC) for resource in Resource]
    amounts = [0] * len(Resource) if "production" in typed else [*player.production]
    for resource, key in given.keys("resource", _RESOURCES).items():
        amounts[resource] = given.integer(key, 0, lowest[resource], _MOST)
    if "production" not in typed:
        for card, line in steps_of(s, seat, Op.PRODUCE):
            amounts[line.step.what] += evaluate(s, line.amount, seat, card)
        for card, _ in steps_of(s, seat, Op.MINE):
            amounts[mined_metal(s, card)] += 1
    player.production[:] = [*map(max, amounts, lowest)]
