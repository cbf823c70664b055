"""The view of a colony tile, and of a trade: what it brings, as if it were a card."""

from tabletop_agents.games.terraforming_mars.features.views import ActionView
from tabletop_envs.core import compiled
from tabletop_envs.games.terraforming_mars.feature_records import NUM_FEATURES
from tabletop_envs.games.terraforming_mars.features import SCRIPT_FEATURES
from tabletop_envs.games.terraforming_mars.modules.colonies.observation import ColoniesView
from tabletop_envs.games.terraforming_mars.modules.colonies.state import TRACK_END
from tabletop_envs.games.terraforming_mars.tables import COLONIES
from tabletop_envs.games.terraforming_mars.terms import COLONIES_QUESTIONS, Op


@compiled
def describe_tile(seen: ColoniesView, colony: int, view: ActionView) -> None:
    """Building shows the placement bonus, and any other choice the income and own bonuses."""
    facts, tile = COLONIES[colony], seen.tiles[colony]
    own = 0
    for owner in tile.owners:
        own += owner > 0
        view.is_theirs += (owner < 0) / 2
    view.share, view.card.kin = tile.track, own
    if seen.question[Op.BUILD_COLONY - COLONIES_QUESTIONS.start]:
        _add_script(view, facts.placement, 1.0)
        for index in range(NUM_FEATURES):
            view.card.recurring[index] = SCRIPT_FEATURES[facts.bonus][index]
    else:
        _add_script(view, facts.incomes[round(tile.track * TRACK_END)], 1.0)
        _add_script(view, facts.bonus, 1.0 * own)


@compiled
def describe_trade(seen: ColoniesView, view: ActionView) -> None:
    """The most of each thing that an open tile's income has, and the highest marker."""
    for colony, tile in enumerate(seen.tiles):
        if tile.is_active and not tile.fleet:
            income = SCRIPT_FEATURES[COLONIES[colony].incomes[round(tile.track * TRACK_END)]]
            view.share = max(view.share, tile.track)
            for index in range(NUM_FEATURES):
                view.card.now[index] = max(view.card.now[index], 2 * income[index])


@compiled
def _add_script(view: ActionView, script: int, weight: float) -> None:
    for index in range(NUM_FEATURES):
        view.card.now[index] += 2 * weight * SCRIPT_FEATURES[script][index]
