"""Facts about a seat, for tables of results."""

from typing import Any

from tabletop_envs.core import Config, bytes_of
from tabletop_envs.core.words import listed
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES, PRELUDES, PROJECTS
from tabletop_envs.games.terraforming_mars.modules.colonies.text import summarise_colonies
from tabletop_envs.games.terraforming_mars.rules.counts import own_tiles
from tabletop_envs.games.terraforming_mars.rules.research import chosen_corporation
from tabletop_envs.games.terraforming_mars.rules.scoring import (
    AWARD_POINTS,
    Points,
    award_points,
    count_sure_points,
)
from tabletop_envs.games.terraforming_mars.state import MarsState, Tables, Zone, uses
from tabletop_envs.games.terraforming_mars.tables import AWARD_NAMES, MILESTONE_NAMES
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Module, Resource, Tile, word

LISTS = "cards_played", "preludes", "milestones", "awards"


def summary(s: MarsState, config: Config[Tables], seat: int) -> dict[str, Any]:
    player, points, corporation = s.players[seat], Points(), chosen_corporation(s, seat)
    awards = {goal: award_points(s, seat, goal) for goal, funded in enumerate(s.funded) if funded}
    count_sure_points(s, seat, points)
    points.awards = sum(awards.values())
    places, table = bytes(bytes_of(s.cards.place)), Zone.TABLE + seat
    projects = [CARD_NAMES[card] for card in PROJECTS if places[card] == table]
    return {
        "corporation": "" if corporation == NO_CARD else CARD_NAMES[corporation],
        "generations": s.generation,
        **{f"{part}_points": getattr(points, part) for part in Points._kind.fields},
        "projects_played": len(projects),
        "cities": own_tiles(s, seat, 1 << Tile.CITY),
        **{f"{word(r, 1)}_production": player.production[r] for r in Resource},
        **(summarise_colonies(s, seat) if uses(s, Module.COLONIES) else {}),
        "cards_played": listed(sorted(projects)),
        "preludes": listed(sorted(CARD_NAMES[card] for card in PRELUDES if places[card] == table)),
        "milestones": listed(
            MILESTONE_NAMES[goal] for goal, owner in enumerate(s.milestones) if owner == seat
        ),
        "awards": listed(AWARD_NAMES[goal] for goal, won in awards.items() if won == AWARD_POINTS),
    }
