"""What the mover is asked, and what each answer does."""

from tabletop_envs.core import Config, seat_after
from tabletop_envs.core.words import counted, sentence, title, whose
from tabletop_envs.games.unearth import scoring, tableau
from tabletop_envs.games.unearth.actions import (
    DIE_NAMES,
    FIRST_ACTION,
    NO_MORE_CARDS,
    ONCE_MORE,
    TOKEN,
    Throw,
)
from tabletop_envs.games.unearth.components import (
    DICE,
    FACES,
    GREATER,
    Card,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.events import ruin_at, ruin_name, shifted, stones
from tabletop_envs.games.unearth.grid import HEX_NAMES, NEIGHBOURS, SIDES
from tabletop_envs.games.unearth.rings import RINGS
from tabletop_envs.games.unearth.rolls import HIGHEST_FOR_A_STONE, rolled_die
from tabletop_envs.games.unearth.state import HOME, SITES, Phase, Tables, UnearthState
from tabletop_envs.games.unearth.text import CARD_EFFECTS, token_span, wonder_effect
from tabletop_envs.games.unearth.turns import free_die


def question(s: UnearthState, config: Config[Tables]) -> str:
    site = rolled_die(s).site
    where = "" if site == HOME else f" on {ruin_at(s, site)}"
    throw = f"You threw {s.roll.throw} with your d{FACES[s.roll.die]}{where}."
    source = "you drew from the bag" if any(s.roll.drawn) else f"lie{where}"
    return {
        Phase.PLAY_CARD: "Will you play a Delver card before you roll?",
        Phase.TARGET_DIE: f"{title(s.card)}: Which die will you pick?",
        Phase.NAME_VALUE: f"{title(s.card)}: Which value will be rolled again?",
        Phase.LIFT_DIE: "You have no free die. Which will you take back?",
        Phase.EXCAVATE: "Which die will you roll, and on which Ruin?",
        Phase.EXPEDITION_DIE: "Which die will you throw? You pick the Ruin afterwards.",
        Phase.EXCAVATE_AGAIN: "Will you use Band of Delvers to roll another die?",
        Phase.THROW_AGAIN: f"{throw} Will you throw again?",
        Phase.EXPEDITION_SITE: f"{throw} On which Ruin will you put it?",
        Phase.MODIFY: f"{throw} What will you make of it?",
        Phase.TAKE_STONE: f"Which of the stones that {source} will you take?",
        Phase.PLACE_STONE: f"Where will you place your {s.roll.stone.name.lower()} stone?",
        Phase.CHOOSE_RING: "You closed several rings. Which will you fill first?",
        Phase.BUILD_WONDER: f"Which Wonder will you build on {HEX_NAMES[s.roll.wonder_hex]}?",
        Phase.TAKE_RUIN: "Which of the removed Ruins will you take, in secret?",
    }[s.phase]


def label(s: UnearthState, config: Config[Tables], action: int) -> str:
    return sentence(_label(s, action - FIRST_ACTION[s.phase]))


def _label(s: UnearthState, choice: int) -> str:
    player = s.players[s.player]
    match s.phase:
        case Phase.PLAY_CARD if choice == NO_MORE_CARDS:
            return "play no more cards, and go on to your roll"
        case Phase.PLAY_CARD:
            return f"play {title(Card(choice))}: {CARD_EFFECTS[Card(choice)]}"
        case Phase.TARGET_DIE:
            owner, number = seat_after(s, s.active, choice // DICE), choice % DICE
            if s.card == Card.LOST_IN_THE_RUINS:
                return f"re-roll {_die(s, owner, number)}"
            value = shifted(s, number, s.players[owner].dice[number].value)
            return f"turn {_die(s, owner, number)}, to {value}"
        case Phase.NAME_VALUE:
            counts = [sum(die.value == choice + 1 for die in each.dice) for each in s.players]
            own, others = counts[s.player], sum(counts) - counts[s.player]
            return f"re-roll every {choice + 1}: {own} of your dice, and {others} of others"
        case Phase.LIFT_DIE:
            return f"take back {_die(s, s.player, choice)}"
        case Phase.EXCAVATE:
            faces = FACES[free_die(player, choice // SITES)]
            return f"roll a d{faces} on {_site(s, choice % SITES)}"
        case Phase.EXPEDITION_DIE:
            return f"throw a d{FACES[free_die(player, choice)]}"
        case Phase.EXCAVATE_AGAIN:
            return "roll another die" if choice == ONCE_MORE else "end your turn"
        case Phase.THROW_AGAIN if choice == Throw.KEEP:
            return f"keep the {s.roll.throw}"
        case Phase.THROW_AGAIN:
            return f"use {title(Throw(choice))} to throw again"
        case Phase.EXPEDITION_SITE:
            return f"put it on {_site(s, choice)}"
        case Phase.MODIFY:
            site, value = s.sites[rolled_die(s).site], choice + 1
            stone = ", which earns a stone" * (value <= HIGHEST_FOR_A_STONE)
            total = f"{site.contest.total + value} of {s.numbers.claim_values[site.ruin]}"
            return f"make it {value}{stone}: the dice there then total {total}"
        case Phase.TAKE_STONE:
            held = player.tableau.stones[choice]
            return f"take a {Stone(choice).name.lower()} stone (you have {held})"
        case Phase.PLACE_STONE:
            return f"place it on {HEX_NAMES[choice]}{_ring_after(s, choice)}"
        case Phase.CHOOSE_RING:
            spot = NEIGHBOURS[s.roll.stone_hex][choice]
            ring = stones(RINGS[player.tableau.rings[spot]].stones)
            return f"fill {HEX_NAMES[spot]}, in a ring of {ring}"
        case Phase.BUILD_WONDER if choice == TOKEN:
            kinds = tableau.token_for(s, tableau.chosen_ring(s))
            worth = f"{token_span(s.numbers, kinds)} points"
            if not any(tableau.tokens_of(s.tokens, kinds)):
                return "build a plain Wonder, for which no token is left"
            return (
                f"take a secret {'Greater' if kinds == GREATER else 'Lesser'} token, worth {worth}"
            )
        case Phase.BUILD_WONDER:
            return f"build the {title(Wonder(choice))}: {wonder_effect(s, Wonder(choice))}"
    return f"take {ruin_name(choice)}, worth {_worth(s, choice)} to you"


def _worth(s: UnearthState, ruin: int) -> str:
    return counted(scoring.gain_of(s.numbers, scoring.ruins_of(s.players[s.player]), ruin), "point")


def _die(s: UnearthState, owner: int, number: int) -> str:
    die = s.players[owner].dice[number]
    name = f"{whose(owner, s.player)} {DIE_NAMES[number]}"
    return f"{name} on {ruin_at(s, die.site)}, which shows {die.value}"


def _site(s: UnearthState, number: int) -> str:
    site = s.sites[number]
    return (
        f"{ruin_at(s, number)}: it is at {site.contest.total} of"
        f" {s.numbers.claim_values[site.ruin]}, holds {stones(site.stones)},"
        f" and is worth {_worth(s, site.ruin)} to you"
    )


def _ring_after(s: UnearthState, spot: int) -> str:
    own = s.players[s.player].tableau
    size = 1 + max(RINGS[tableau.open_ring(own, other)].size for other in NEIGHBOURS[spot])
    if size == SIDES:
        return ", which closes a ring and builds a Wonder"
    return f", which makes {size} of a ring's {SIDES} stones" * (size > 1)
