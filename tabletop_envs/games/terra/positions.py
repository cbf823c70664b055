"""A position that a person typed. See docs/positions.md."""

from tabletop_envs.core import Position, Section, below, clear
from tabletop_envs.games.terra.areas import Quarter
from tabletop_envs.games.terra.bars import Bar
from tabletop_envs.games.terra.cards import MAX_CORRECT_AREAS, Difficulty
from tabletop_envs.games.terra.config import TerraConfig
from tabletop_envs.games.terra.rules import start_player, turn_up_card
from tabletop_envs.games.terra.spots import NUM_AREAS, PASS, bar_of, space_of
from tabletop_envs.games.terra.state import (
    CARDS_PER_GAME,
    CORRECT_POINTS,
    FEWEST_MARKERS,
    MARKERS,
    NEAR_POINTS,
    Player,
    Tables,
    TerraState,
)


def arrange(s: TerraState, config: TerraConfig, position: Position) -> None:
    t, spots = config.tables, [*(config.action_names or ())][:PASS]
    s.cards_scored = position.table.integer("round", 1, 1, CARDS_PER_GAME) - 1
    card = _card(position.table, config)
    others = [number for number in range(t.num_cards) if number != card]
    dealt = [others.pop(below(s, len(others))) for _ in range(CARDS_PER_GAME - 1)]
    s.dealt[:] = [*dealt[: s.cards_scored], card, *dealt[s.cards_scored :]]
    if s.cards_scored:
        s.last_card = t.cards[s.dealt[s.cards_scored - 1]]
    turn_up_card(s, t)
    for player, typed in zip(s.players, position.players, strict=False):
        _set_markers(s, player, typed, spots)
        _set_score(s, player, typed)
    s.player = position.seat
    _set_belief(s, t, position.you, spots)
    _check_turn(s, position)


def _card(table: Section, config: TerraConfig) -> int:
    """By its topic, or any with the same face, since the answers are not read."""
    if "card" not in table:
        table.refuse("card", "give its topic, or a table with its two bars and its compass")
    if not table.is_table("card"):
        return table.name("card", "topic", [card.topic for card in config.cards], 0)
    typed, cards = table.section("card"), config.tables.cards[: config.tables.num_cards]
    bars = {*typed.names("bars", "bar", [bar.name.lower() for bar in Bar])}
    quarter = typed.name("compass", "quarter", [each.name.lower() for each in Quarter], None)
    if len(bars) != 2 or quarter is None:
        table.refuse("card", "it needs two bars and a compass")
    areas = typed.integer("areas", 1, 1, MAX_CORRECT_AREAS)
    level = typed.name("difficulty", "difficulty", [d.name.lower() for d in Difficulty], None)
    for number, card in enumerate(cards):
        face = card.face
        is_alike = ({*face.bars}, face.quarter, face.num_areas) == (bars, quarter, areas)
        if is_alike and level in (None, face.difficulty):
            return number
    return table.refuse("card", "no card of the deck has that face: add one in a deck of your own")


def _set_markers(s: TerraState, player: Player, typed: Section, spots: list[str]) -> None:
    placed = typed.names("placed", "spot", spots)
    if len(placed) > MARKERS:
        typed.refuse("placed", f"a player has {MARKERS} markers")
    player.placed.count, player.placed.spots[: len(placed)] = len(placed), placed
    most_in_pool = min(MARKERS - len(placed), MARKERS - FEWEST_MARKERS) * (s.cards_scored > 0)
    player.in_pool = typed.integer("pool", 0, 0, most_in_pool)
    player.in_hand = MARKERS - len(placed) - player.in_pool
    player.has_passed = typed.switch("passed") or not player.in_hand
    if player.has_passed and not placed:
        typed.refuse("passed", "the first marker on a card is compulsory")


def _set_score(s: TerraState, player: Player, typed: Section) -> None:
    most = s.cards_scored * MARKERS
    player.score = typed.integer("score", 0, 0, most * CORRECT_POINTS)
    for correct in reversed(range(player.score // CORRECT_POINTS + 1)):
        near, rest = divmod(player.score - correct * CORRECT_POINTS, NEAR_POINTS)
        if not rest and correct + near <= most:
            player.correct, player.near = correct, near
            return
    typed.refuse("score", f"no {most} markers or fewer give {player.score} in sevens and threes")


def _set_belief(s: TerraState, t: Tables, you: Section, spots: list[str]) -> None:
    """There is no default, since a drawn belief would come from the card's true answers."""
    guess, belief = sorted(you.names("guess", "spot", spots)), s.players[s.player].belief
    clear(belief)
    if not t.minds[s.player].has_beliefs:
        if guess:
            you.refuse("guess", "with no knowledge, a seat has none")
        return
    spaces = {bar_of(spot): space_of(spot) for spot in guess if spot >= NUM_AREAS}
    if len(guess) != 3 or guess[0] >= NUM_AREAS or spaces.keys() != {*s.card.face.bars}:
        first, second = (bar.name.lower() for bar in s.card.face.bars)
        you.refuse("guess", f"name an area, a space of the {first} bar and one of the {second} bar")
    belief.area, belief.spaces[:] = guess[0], [spaces[bar] for bar in s.card.face.bars]


def _check_turn(s: TerraState, position: Position) -> None:
    """Players place in turn from the start player, and each must place a first marker."""
    first, count = start_player(s), s.num_players
    for seat, typed in enumerate(position.players):
        is_ahead = (seat - first) % count < (s.player - first) % count
        player, due = s.players[seat], s.players[s.player].placed.count + is_ahead
        if player.placed.count > due or (player.placed.count < due and not player.has_passed):
            typed.refuse(
                "placed",
                f"seat {first} starts this round and you are seat {s.player}, so by your turn"
                f" seat {seat} has placed {due}, or has passed with fewer",
            )
