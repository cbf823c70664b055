"""The `changes` option, and the numbers that it makes.

Their upper limits are the largest printed values wherever an observation is a share of those.
"""

from tabletop_envs.core import Changed, Changes, Integer, Option, Switch
from tabletop_envs.core.words import title
from tabletop_envs.games.unearth import components as printed
from tabletop_envs.games.unearth.components import CITY_OF_GOLD, LESSER, RUIN_NAMES, Card, Wonder
from tabletop_envs.games.unearth.rules import EXTRA_WONDERS
from tabletop_envs.games.unearth.state import Numbers

_TOKENS = [
    f"{'Lesser' if kind in LESSER else 'Greater'} token {points}"
    for kind, points in enumerate(printed.TOKEN_POINTS)
]
_SET, _BUILDER = "Set of five colours", "Three Wonders"
_BANNED = Switch(False, "")


def _ruin(ruin: int) -> dict[str, Option]:
    numbers: dict[str, Option] = {
        "claim_value": Integer(printed.CLAIM_VALUE[ruin], 1, max(printed.CLAIM_VALUE), ""),
        "stones": Integer(printed.STONES_ON[ruin], 0, max(printed.STONES_ON), ""),
    }
    if ruin >= CITY_OF_GOLD:
        numbers["points"] = Integer(printed.CITY_POINTS[ruin - CITY_OF_GOLD], -10, 20, "")
    return numbers


def _points_of(wonder: Wonder) -> str:
    return "points_each" if wonder in printed.COUNTING_WONDERS else "points"


def _wonder(wonder: Wonder) -> dict[str, Option]:
    most = 4 if wonder in printed.COUNTING_WONDERS else 15
    points = Integer(printed.WONDER_POINTS[wonder], 0, most, "")
    return {_points_of(wonder): points, "banned": _BANNED}


_NUMBERS: dict[str, dict[str, Option]] = {
    **{
        title(card): {"copies": Integer(copies, 0, max(printed.CARD_COPIES), ""), "banned": _BANNED}
        for card, copies in zip(Card, printed.CARD_COPIES, strict=True)
    },
    **{title(wonder): _wonder(wonder) for wonder in Wonder},
    **{name: _ruin(ruin) for ruin, name in enumerate(RUIN_NAMES)},
    **{
        name: {"points": Integer(points, 0, 15, "")}
        for name, points in zip(_TOKENS, printed.TOKEN_POINTS, strict=True)
    },
    _SET: {"points": Integer(printed.SET_POINTS, 0, 15, "")},
    _BUILDER: {"points": Integer(printed.BUILDER_POINTS, 0, 15, "")},
}

CHANGES = Changes(
    "card, Wonder, Ruin, token or bonus",
    _NUMBERS,
    _NUMBERS.__getitem__,
    examples=(
        {
            "Forlorn": {"banned": True},
            "Restoration": {"copies": 5},
            "Palace of Relics": {"points": 9},
            "Eternal Flame": {"banned": True},
            "green 9": {"claim_value": 20, "stones": 5},
            _SET: {"points": 12},
        },
    ),
)


def numbers_under(changed: Changed | None, num_players: int) -> Numbers:
    def value(name: str, key: str) -> int:
        return int((changed or {}).get(name, {}).get(key, _NUMBERS[name][key].default))

    wonders = [wonder for wonder in Wonder if not value(title(wonder), "banned")]
    if len(wonders) < num_players + EXTRA_WONDERS:
        raise ValueError(
            f"the bans leave {len(wonders)} Named Wonders,"
            f" and this game needs {num_players + EXTRA_WONDERS}"
        )
    copies = [0 if value(name, "banned") else value(name, "copies") for name in map(title, Card)]
    return Numbers(
        claim_values=[value(name, "claim_value") for name in RUIN_NAMES],
        stones=[value(name, "stones") for name in RUIN_NAMES],
        city_points=[value(name, "points") for name in RUIN_NAMES[CITY_OF_GOLD:]],
        wonder_points=[value(title(wonder), _points_of(wonder)) for wonder in Wonder],
        token_points=[value(name, "points") for name in _TOKENS],
        set_points=value(_SET, "points"),
        builder_points=value(_BUILDER, "points"),
        copies=copies,
        wonders=sum(1 << wonder for wonder in wonders),
    )
