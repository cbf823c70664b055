"""The opening hands, for experiments that choose who gets which Delver cards."""

from tabletop_envs.core import Config, Dealt, Hands
from tabletop_envs.core.words import title
from tabletop_envs.games.unearth.components import Card
from tabletop_envs.games.unearth.rules import OPENING_HAND
from tabletop_envs.games.unearth.state import Tables, UnearthState
from tabletop_envs.games.unearth.supply import pour

_CARDS = {title(card): card for card in Card}


def _pool(s: UnearthState, config: Config[Tables]) -> list[str]:
    piles = s.deck, *(player.hand for player in s.players)
    return [title(card) for card in Card for pile in piles for _ in range(pile[card])]


def _give(s: UnearthState, config: Config[Tables], hands: Hands) -> None:
    players = s.players[: s.num_players]
    for player in players:
        pour(player.hand, s.deck)
    for player in players:
        player.deck_limit = s.deck
    draws = [(seat, _CARDS[name]) for seat, hand in enumerate(hands) for name in hand]
    for seat, card in draws:
        s.deck[card] -= 1
        players[seat].hand[card] += 1
        players[seat].deck_limit[card] -= 1
    for move, (_, card) in zip(s.card_moves[: s.num_card_moves], draws, strict=False):
        move.card = card


DEALT = {
    "cards": Dealt(
        meaning="has a copy of that card as one of the two in its opening hand",
        each=OPENING_HAND,
        pool=_pool,
        give=_give,
        is_trusted=True,
    )
}
