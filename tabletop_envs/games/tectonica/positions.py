"""A position that a person typed. See docs/positions.md."""

from tabletop_envs.core import Config, Position
from tabletop_envs.games.tectonica.state import (
    DICE,
    FACES,
    LONGEST_FREEZE,
    MOST_REROLLS,
    Board,
    Phase,
    TectonicaState,
)

_FACES = [str(face) for face in range(1, FACES + 1)]


def arrange(s: TectonicaState, config: Config[Board], position: Position) -> None:
    board, table, s.player = config.tables, position.table, position.seat
    is_start = not any("plate" in typed for typed in position.players)
    for seat, (player, typed) in enumerate(zip(s.players, position.players, strict=True)):
        player.plate = typed.integer("plate", board.start, 0, board.middle - 1)
        player.frozen = typed.integer("frozen", 0, 0, LONGEST_FREEZE)
        player.is_reversed, player.has_chip = typed.switch("reversed"), typed.switch("chip")
        player.has_had_a_turn = not typed.switch("first_turn", is_start and seat >= s.player)
    _check_players(s, position)
    dice = table.names("dice", "face", _FACES)
    if len(dice) > DICE:
        table.refuse("dice", f"there are {DICE} dice")
    if table.switch("earthquake") == bool(dice):
        table.refuse("dice", "give either the dice that you hold, or earthquake = true")
    s.dice[:] = [dice.count(face) for face in range(FACES)]
    most = (MOST_REROLLS - (not s.players[s.player].has_chip)) * (len(dice) == DICE)
    s.rerolls = table.integer("rerolls", most, 0, most)
    s.phase = Phase.ROLL if s.rerolls else Phase.USE if dice else Phase.EARTHQUAKE
    if s.phase == Phase.EARTHQUAKE and s.players[s.player].has_chip:
        table.refuse("earthquake", "the holder of the chip cannot call one")


def _check_players(s: TectonicaState, position: Position) -> None:
    """What no game leads to, though the rules could play on from it."""
    me, other, typed = s.players[s.player], s.players[1 - s.player], position.players[1 - s.player]
    if other.is_reversed:
        typed.refuse("reversed", "only the player whose turn it is can be reversed")
    if other.frozen == LONGEST_FREEZE:
        typed.refuse("frozen", "in your turn, the other plate has at most 1 frozen turn left")
    if other.has_had_a_turn != (me.has_had_a_turn or s.player == 1):
        typed.refuse("first_turn", "seat 0 starts, and the turns alternate")
