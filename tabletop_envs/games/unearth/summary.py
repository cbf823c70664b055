"""Facts about a seat, for tables of results."""

from tabletop_envs.core import CompiledSummary, Record, compiled, has, popcount
from tabletop_envs.core.words import listed, title
from tabletop_envs.games.unearth import scoring
from tabletop_envs.games.unearth.components import GREATER, LESSER, EndOfAge, Wonder
from tabletop_envs.games.unearth.state import Tables, UnearthState, Wonders
from tabletop_envs.games.unearth.tableau import tokens_of

_NOT_YET = -1
_WONDERS = {wonder.value: title(wonder) for wonder in Wonder}


class Facts(Record):
    colour_points: int
    set_points: int
    city_points: int
    token_points: int
    named_points: int
    builder_points: int
    ruins: int
    stones: int
    wonders: int
    lesser_tokens: int
    greater_tokens: int
    named_wonders: Wonders
    end_of_age: int


@compiled
def fill(s: UnearthState, t: Tables, seat: int, facts: Facts) -> None:
    player, ruins = s.players[seat], scoring.ruins_of(s.players[seat])
    facts.colour_points = scoring.colour_points(ruins)
    facts.set_points = scoring.set_points(s.numbers, ruins)
    facts.city_points = scoring.city_points(s.numbers, ruins)
    facts.token_points = scoring.token_points(s.numbers, player)
    facts.named_points = scoring.named_points(s.numbers, player)
    facts.builder_points = scoring.builder_points(s.numbers, player)
    facts.ruins, facts.stones = popcount(ruins), sum(player.tableau.stones)
    facts.wonders, facts.named_wonders = player.tableau.wonders_built, player.wonders
    facts.lesser_tokens = sum(tokens_of(player.tokens, LESSER))
    facts.greater_tokens = sum(tokens_of(player.tokens, GREATER))
    facts.end_of_age = int(s.end_of_age) if s.age_has_ended else _NOT_YET


SUMMARY = CompiledSummary(
    "unearth_v0",
    fill,
    Facts,
    words={
        "named_wonders": lambda held: listed(n for w, n in _WONDERS.items() if has(held, w)),
        "end_of_age": lambda card: "" if card == _NOT_YET else title(EndOfAge(card)),
    },
)
