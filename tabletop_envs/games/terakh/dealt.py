"""The draw of the clans, for experiments that choose who gets which."""

from tabletop_envs.core import Dealt, Hands, compiled, shuffle
from tabletop_envs.core.words import title
from tabletop_envs.games.terakh.state import Clan, TerakhState
from tabletop_envs.games.terakh.tables import Tables, TerakhConfig


def _pool(s: TerakhState, config: TerakhConfig) -> list[str]:
    if not config.tables.draws_clans:
        raise ValueError("clans are dealt only with clans=random")
    return [*map(title, Clan)]


def _give(s: TerakhState, config: TerakhConfig, hands: Hands) -> None:
    for player, (name,) in zip(s.players, hands, strict=False):
        player.clan = Clan[name.upper()]


@compiled
def reshuffle(s: TerakhState, t: Tables) -> int:
    shuffle(s, s.deck.cards[: s.deck.hidden])
    return s.deck.hidden


#: Clans differ in nothing but the Idol that they start with, so these are one experiment.
DEALT = dict.fromkeys(
    ("clans", "idols"),
    Dealt(
        meaning="plays that clan, and starts with its Idol",
        each=1,
        pool=_pool,
        give=_give,
        is_trusted=True,
    ),
)
