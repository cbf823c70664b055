"""What cards cost and do, as numbers that mean the same on every card."""

from tabletop_envs.core import Array, array_of, compiled, seats_from
from tabletop_envs.games.terraforming_mars.content.amounts import as_amount
from tabletop_envs.games.terraforming_mars.content.card import Card
from tabletop_envs.games.terraforming_mars.content.catalog import CATALOG
from tabletop_envs.games.terraforming_mars.content.effects import Clause, Effect
from tabletop_envs.games.terraforming_mars.content.lasting import Bonus, Discount, Trigger
from tabletop_envs.games.terraforming_mars.content.numbers import HIGHEST_COST
from tabletop_envs.games.terraforming_mars.feature_records import (
    NUM_FEATURES,
    CardFeatures,
    Effects,
    Feature,
)
from tabletop_envs.games.terraforming_mars.rules.tracks import TRACK_GOALS, TRACK_STARTS
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.tables import SCRIPT_EFFECTS
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NOBODY,
    Count,
    Kind,
    Op,
    Parameter,
    Perk,
    Resource,
    Tag,
    Tile,
)

#: What a count is taken to be when there is no position to count in.
TYPICAL_COUNT = 3


@compiled
def squashed(value: float, half: float) -> float:
    """Between -1 and 1, and a half at `half`. Unlike clipping, it loses nothing."""
    return value / (abs(value) + half)


@compiled
def owner_mark(s: MarsState, seat: int, owner: int) -> float:
    """1 for the observer, 0 for nobody. Others go clockwise from -1 up, the neutral side last."""
    if owner in (seat, NOBODY):
        return 1.0 if owner == seat else 0.0
    places = s.num_players if owner == NEUTRAL else seats_from(s, seat, owner)
    return (places - 1) / s.num_players - 1


_SINGLE = {
    Op.BUILD_COLONY: (Feature.OTHER, 3),
    Op.ADD_FLEET: (Feature.OTHER, 2),
    Op.RATING: (Feature.RATING, 1),
    Op.FOUND_OUTPOST: (Feature.CITY, 0.5),
    Op.MINE: (Feature.PRODUCTION + Resource.STEEL, 1),
    Op.PAY: (Feature.STOCK + Resource.MC, -1),
    Op.DISCARD: (Feature.CARDS, -1),
    Op.BROWSE: (Feature.CARDS, 0.5),
    **dict.fromkeys((Op.DRAW, Op.KEEP, Op.DIG), (Feature.CARDS, 1)),
    **dict.fromkeys((Op.ADD, Op.ADD_HERE, Op.ADD_TO_PLAYED), (Feature.TOKENS, 1)),
    **dict.fromkeys((Op.SPEND_HERE, Op.SPEND_TOKEN), (Feature.TOKENS, -1)),
    **dict.fromkeys((Op.CUT, Op.REMOVE, Op.STEAL, Op.HUNT, Op.TAKE), (Feature.ATTACK, 1)),
    **dict.fromkeys((Op.DELEGATE, Op.RECRUIT, Op.OUST_CHAIRMAN), (Feature.DELEGATES, 1)),
    **dict.fromkeys((Op.LOOK, Op.DISCARD_OFFER, Op.CHECK_OUT, Op.REQUIRE), (Feature.OTHER, 0)),
}
_SPREAD = {
    Op.PRODUCE: (Feature.PRODUCTION, 1),
    Op.GAIN: (Feature.STOCK, 1),
    Op.SPEND: (Feature.STOCK, -1),
    Op.RAISE: (Feature.STEPS, 1),
}
_TILES = {
    Tile.OCEAN: Feature.STEPS + Parameter.OCEANS,
    Tile.GREENERY: Feature.GREENERY,
    Tile.CITY: Feature.CITY,
    Tile.SPECIAL: Feature.SPECIAL_TILE,
}


def _feature_of(clause: Clause) -> tuple[int, float]:
    if clause.op in _SPREAD:
        first, sign = _SPREAD[clause.op]
        return first + clause.what, sign
    if clause.op is Op.PLACE:
        return _TILES[Tile(clause.what)], 1
    return _SINGLE.get(clause.op, (Feature.OTHER, 1))


def _add_up(totals: list[float], effect: Effect, share: float) -> None:
    """The branches of a choice are averaged."""
    for clause in effect.clauses:
        for branch in clause.branches:
            _add_up(totals, branch, share / len(clause.branches))
        if not clause.branches:
            amount, (feature, weight) = clause.amount, _feature_of(clause)
            typical = TYPICAL_COUNT * amount.times / amount.per
            totals[feature] += (
                share * weight * (typical if amount.constant is None else amount.constant)
            )


def totals_of(*effects: Effect) -> list[float]:
    """By `Feature`."""
    totals = [0.0] * NUM_FEATURES
    for effect in effects:
        _add_up(totals, effect, 1)
    return totals


def effect_features(*effects: Effect) -> list[float]:
    totals = totals_of(*effects)
    return [squashed(total, 8 if i == Feature.STOCK else 2) for i, total in enumerate(totals)]


def features_of(card: Card) -> CardFeatures:
    points = as_amount(card.vp)
    discounts = [p for p in card.lasting if isinstance(p, Discount | Bonus) and _is_discount(p)]
    features = CardFeatures(
        cost=min(1, card.cost / HIGHEST_COST),
        is_active=card.kind is Kind.ACTIVE,
        is_event=card.kind is Kind.EVENT,
        is_corporation=card.kind is Kind.CORPORATION,
        is_prelude=card.kind is Kind.PRELUDE,
        tags=[card.tags.count(tag) / 2 for tag in Tag],
        points=squashed(points.constant or 0, 2),
        points_each=squashed(points.times / points.per, 1) if points.constant is None else 0,
        holds_tokens=bool(card.holds),
        discount=squashed(sum(part.amount for part in discounts), 2),
        has_perk=any(isinstance(part, Bonus) and not _is_discount(part) for part in card.lasting),
        now=effect_features(card.play, card.first_action),
        recurring=effect_features(
            card.action, *(p.effect for p in card.lasting if isinstance(p, Trigger))
        ),
    )
    for need in card.needs:
        if need.amount.count is Count.PARAMETER:
            track = need.amount.of
            along = (need.limit - TRACK_STARTS[track]) / (TRACK_GOALS[track] - TRACK_STARTS[track])
            features.needs_parameter[track] = -along if need.is_maximum else along
        elif need.amount.count is Count.TAGS:
            features.needs_tags = min(1, features.needs_tags + need.limit / 8)
        else:
            features.needs_other = 1
    return features


def _is_discount(part: Bonus | Discount) -> bool:
    return isinstance(part, Discount) or part.perk is Perk.DISCOUNT


#: As printed. The tables have them as they are in a game.
FEATURES: Array[CardFeatures] = array_of(CardFeatures, [*map(features_of, CATALOG)])
SCRIPT_FEATURES: Array[Array[float]] = array_of(Effects, [*map(effect_features, SCRIPT_EFFECTS)])
