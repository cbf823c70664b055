"""Tectonica as a picture: the two plates from the side, the players and the dice."""

from tabletop_envs.core import Config, is_deciding, is_over
from tabletop_envs.core.drawing import Box, Disc, Line, Picture, Point, Polygon
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.core.words import seat_name
from tabletop_envs.games.tectonica import actions
from tabletop_envs.games.tectonica.dice import RUNS, SETS, faces_of, roll_of
from tabletop_envs.games.tectonica.rules import advance_of, is_convergent
from tabletop_envs.games.tectonica.state import BOUNDARY, DICE, Board, Phase, TectonicaState

PLAYERS = Box(16, 16, 928, 76)
TRACK = Box(40, 176, 880, 64, 0)
DECISION = Box(16, 304, 928, 168)
#: The cells of a 3 by 3 grid that hold a pip, for each face.
PIPS = (4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8)


def draw(s: TectonicaState, config: Config[Board], seat: int) -> Picture:
    picture, board = Picture(960, 488), config.tables
    _track(picture, s, board)
    for owner, box in enumerate(PLAYERS.grid(2, gap=16)):
        _player(picture, s, box, owner, seat)
        _plate(picture, s, board, owner)
    picture.panel(DECISION)
    if is_over(s):
        loser = 1 if s.players[1].plate < 0 else 0
        if s.players[loser].plate < 0:
            _heading(picture, f"Seat {loser}'s plate has been pushed behind its last line.")
        elif s.winners and max(player.plate for player in s.players) >= board.middle:
            _heading(picture, f"Seat {s.winners >> 1}'s plate has reached the middle.")
    elif s.phase == Phase.EARTHQUAKE:
        _earthquake(picture, s)
    else:
        _dice(picture, s, board)
    return picture


def _place(board: Board, owner: int, space: float) -> float:
    """Seat 0 comes from the left, and seat 1 from the right."""
    share = space / (2 * board.middle)
    return TRACK.x + TRACK.width * (1 - share if owner else share)


def _track(picture: Picture, s: TectonicaState, board: Board) -> None:
    picture.draw(Box(16, TRACK.bottom, 928, 48), colours.tint(colours.RED, 0.22))
    left, right = (_place(board, owner, board.middle - BOUNDARY) for owner in (0, 1))
    is_closed = is_convergent(s, board)
    zone = Box(left, 112, right - left, TRACK.bottom - 112, 0)
    name = "convergent boundary: no plate advances" if is_closed else "boundary zone"
    about = f"{name.capitalize()}\nWhile both plates are in this zone, neither advances."
    picture.draw(zone, colours.tint(colours.RED, 0.3) if is_closed else colours.WHITE, about=about)
    picture.write(name, (TRACK.centre[0], 104), 13, colours.MUTED, align="middle", bold=is_closed)
    for owner in (0, 1):
        for space in range(board.middle + 1 - owner):
            x = _place(board, owner, space)
            top = 116 if space in (0, board.middle) else TRACK.y - 10
            tick = Line((x, top), (x, TRACK.bottom + 10))
            picture.draw(tick, outline=colours.MUTED, thickness=2 if top == 116 else 0.6)
            if board.middle <= 20 or space % 2 == board.middle % 2:
                picture.write(space, (x, TRACK.bottom + 26), 14, align="middle")


def _plate(picture: Picture, s: TectonicaState, board: Board, owner: int) -> None:
    player, ahead = s.players[owner], -1 if owner else 1
    back = TRACK.centre[0] - ahead * 464
    tip = _place(board, owner, min(player.plate, board.middle))
    tip = tip if player.plate >= 0 else _place(board, owner, 0) - ahead * 10
    shoulder, top = tip - ahead * 12, TRACK.y
    outline = [(back, top), (shoulder, top), (tip, top + 16), (tip, TRACK.bottom)]
    about = (
        f"Seat {owner}'s plate, at {player.plate}\nIt wins at {board.middle}, and loses below 0."
    )
    plate = Polygon([*outline, (back, TRACK.bottom)])
    picture.draw(plate, colours.SEATS[owner], colours.INK, about=about)
    for depth in (30, 46):
        layer = Line((back + ahead * 3, top + depth), (tip - ahead * 3, top + depth))
        picture.draw(layer, outline=colours.tint(colours.SEATS[owner], 0.6), thickness=2)
    picture.token(owner, (back + ahead * 12, top + 17), 9)
    if player.has_chip:
        _volcano(picture, (back + ahead * max(18, abs(tip - back) / 2), top))


def _volcano(picture: Picture, foot: Point) -> None:
    x, y = foot
    picture.draw(Polygon([(x - 18, y), (x - 5, y - 24), (x + 5, y - 24), (x + 18, y)]), colours.INK)
    picture.draw(Polygon([(x, y - 19), (x - 9, y - 36), (x, y - 31), (x + 9, y - 36)]), colours.RED)


def _player(picture: Picture, s: TectonicaState, box: Box, owner: int, seat: int) -> None:
    player = s.players[owner]
    picture.panel(box, is_active=is_deciding(s, owner))
    picture.token(owner, (box.x + 26, box.y + 24), 13)
    picture.write(seat_name(owner, seat), (box.x + 48, box.y + 24), 18)
    standing = f"plate at {player.plate}"
    picture.write(standing, (box.right - 14, box.y + 24), 18, bold=True, align="end")
    notes = [
        ("volcano chip", colours.RED, player.has_chip, "A third re-roll, but no earthquake."),
        (f"frozen for {player.frozen}", colours.SKY, player.frozen, "Turns without an advance."),
        ("reversed", colours.PINK, player.is_reversed, "The next advance goes backwards."),
        ("first turn", colours.MUTED, not player.has_had_a_turn, "No roll can end the game yet."),
    ]
    cells = iter(Box(box.x + 14, box.y + 44, box.width - 28, 22, 11).grid(len(notes), gap=6))
    for note, colour, applies, meaning in notes:
        if applies:
            about = f"Seat {owner}: {note}\n{meaning}"
            picture.label(note, next(cells), colours.tint(colour, 0.35), 13, about=about)


def _heading(picture: Picture, text: str) -> None:
    picture.write(text, (DECISION.centre[0], DECISION.y + 26), 18, align="middle")


def _dice(picture: Picture, s: TectonicaState, board: Board) -> None:
    is_rolling, faces = s.phase == Phase.ROLL, list(faces_of(s.dice))
    doing = f"keeps dice, or stops. Re-rolls left: {s.rerolls}" if is_rolling else "uses the dice"
    _heading(picture, f"Seat {s.player} {doing}")
    cells = Box(120, DECISION.y + 58, 520, 76, 12).grid(DICE, gap=12)
    for index, (face, cell) in enumerate(zip(faces, cells, strict=False)):
        uses = _keeps(s, face, faces[: index + 1].count(face)) if is_rolling else _uses(face)
        picture.draw(cell, colours.PAPER, colours.INK, 2, actions=uses)
        pips = cell.inset(8).grid(3, 3)
        for pip in PIPS[face - 1]:
            picture.draw(Disc(pips[pip].centre, 6.5), colours.INK)
    ending = actions.STOP_ROLLING if is_rolling else actions.ADVANCE
    button = Box(680, DECISION.y + 72, 160, 48, 24)
    words = f"{'stop, to ' * is_rolling}advance {advance_of(s, board)}"
    picture.label(words, button, colours.PAPER, 16, colours.MUTED, actions=[ending])


def _keeps(s: TectonicaState, face: int, count: int) -> list[int]:
    """The ways to keep at least so many dice of a face."""
    rolled = roll_of(s.dice)
    choices = rolled.keeps[: rolled.choices]
    return [actions.KEEP[kept] for kept in choices if SETS[kept][face - 1] >= count]


def _uses(face: int) -> list[int]:
    ridges = zip(actions.RIDGE, RUNS, strict=True)
    volcanoes = zip(actions.VOLCANO, actions.VOLCANO_FACES, strict=True)
    return [action for action, (low, length) in ridges if low <= face < low + length] + [
        action for action, spent in volcanoes if spent == face
    ]


def _earthquake(picture: Picture, s: TectonicaState) -> None:
    _heading(picture, f"Seat {s.player} may call an earthquake on a number")
    names = [*actions.EARTHQUAKE_NUMBERS, "none"]
    cells = Box(48, DECISION.y + 66, 864, 60, 30).grid(len(names), gap=12)
    choices = [*actions.EARTHQUAKE, actions.NO_EARTHQUAKE]
    for name, cell, action in zip(names, cells, choices, strict=True):
        picture.label(name, cell, colours.PAPER, 18, colours.MUTED, actions=[action])
