"""The tableau, each Named Wonder, and scoring."""

from itertools import combinations_with_replacement
from random import Random

import pytest

from tabletop_envs.core.words import title
from tabletop_envs.games.unearth import scoring
from tabletop_envs.games.unearth.changes import numbers_under
from tabletop_envs.games.unearth.components import Wonder
from tabletop_envs.games.unearth.grid import HEX_NAMES
from tabletop_envs.games.unearth.rings import RING_NUMBERS, RINGS
from tabletop_envs.games.unearth.state import Content, UnearthState
from tests.games.unearth.positions import RING, Table, close_ring, ruins, take

TOKEN = "take a token"
PRINTED = numbers_under(None, 2)


def test_the_first_stone_goes_in_the_centre_and_the_next_beside_it():
    table = take(Table(), "R")
    assert table.players[0].tableau.hexes[HEX_NAMES.index("g7")] == Content.RED
    moves = take(Table().stones("R"), "B").moves
    assert moves == [f"place on {spot}" for spot in ("f7", "f8", "g6", "g8", "h6", "h7")]


def test_the_grid_reaches_six_hexes_from_the_centre():
    moves = take(Table().stones("R" * 7, [f"g{n}" for n in range(7, 14)]), "B").moves
    spots = {"g6", *(f"f{n}" for n in range(7, 14)), *(f"h{n}" for n in range(6, 13))}
    assert (len(HEX_NAMES), {move.split()[-1] for move in moves}) == (127, spots)


def test_a_stone_in_the_middle_of_a_ring_leaves_no_room_for_a_wonder():
    table = take(Table().stones("RRRRRR", [*RING[:5], "g8"]), "R", RING[5])
    assert (table.players[0].tableau.wonders_built, table.state.player) == (0, 1)


@pytest.mark.parametrize(("letters", "points"), [("KKKKKK", {6, 7, 8}), ("KKKKKR", {2, 3, 4})])
def test_a_token_is_greater_for_one_colour(letters, points):
    worths = set()
    table = close_ring(letters)
    for seed in range(60):
        world = table.state.sample_world(0, seed)
        world.apply(TOKEN)
        worths.add(world.summary(0)["token_points"])
    assert worths == points


@pytest.mark.parametrize(("threes", "points"), [(1, 3), (0, 0)])
def test_without_greater_tokens_take_a_lesser_and_without_those_none(threes, points):
    table = close_ring("KKKKKK")
    table.s.tokens[:] = [0, threes, 0, 0, 0, 0]
    table.state.apply(TOKEN)
    summary = table.state.summary(0)
    assert (summary["token_points"], summary["wonders"]) == (points, 1)


def test_rings_share_stones():
    """A Greater Wonder lends two black stones to a Named one; a third, mixed ring is Lesser."""
    table = close_ring("KKKKKK", "Shattered Edifice").play(TOKEN)
    table.s.player = table.s.active = 0
    take(table.stones("KRY", ["e10", "e11", "f11"]), "B", "g10")
    assert table.moves == ["build Shattered Edifice", TOKEN]
    table.play("build Shattered Edifice")
    table.s.player = table.s.active = 0
    take(table.stones("RY", ["i8", "i9"]), "B", "h10")
    summary = table.state.summary(0)
    assert (summary["greater_tokens"], summary["lesser_tokens"], summary["wonders"]) == (1, 1, 3)
    assert (summary["named_points"], summary["builder_points"]) == (2, 5)


def test_one_stone_closes_three_rings_in_the_order_chosen():
    hexes = "g7 f7 e8 e9 f9 f10 g10 h9 h8 i7 i6 h6"
    table = take(Table().stones("RRRRRYYYYBBB", hexes.split()), "R", "g8")
    assert table.moves == [
        "fill the east ring",
        "fill the south-west ring",
        "fill the north-west ring",
    ]
    table.play("fill the north-west ring")
    assert table.moves == ["build Temple of Flames", TOKEN]
    table.play(TOKEN, "fill the east ring", "build Temple of Prosperity")
    summary = table.state.summary(0)
    assert (summary["greater_tokens"], summary["lesser_tokens"], summary["wonders"]) == (1, 1, 3)
    assert table.state.player == 1


@pytest.mark.parametrize(
    ("wonder", "is_met"),
    [
        ("College of the Overseers", lambda ring: "BBB" in ring),
        ("Harmonious Columns", lambda ring: "RRR" in ring),
        ("Shattered Edifice", lambda ring: "KKK" in ring),
        ("Eternal Flame", lambda ring: "YYY" in ring),
        ("Temple of Prosperity", lambda ring: "YYYY" in ring),
        ("Temple of Flames", lambda ring: "RRRR" in ring),
        ("Temple of Fate", lambda ring: "KKKK" in ring),
        ("Temple of Clarity", lambda ring: "BBBB" in ring),
        ("Tomb of the Last Age", lambda ring: len(set(ring)) == 4),
        ("Fountain of Reflection", lambda ring: len(set(ring)) == 4),
        ("Palace of Relics", lambda ring: all(ring.count(c) == 3 for c in ring)),
        ("Blackened Cenotaph", lambda ring: all(ring.count(c) == 2 for c in ring)),
        ("Crumbling Memorial", lambda ring: len(set(ring)) == 1),
        ("Underground Library", lambda ring: True),
        ("Sanctuary of the Builders", lambda ring: True),
    ],
)
def test_formulas(wonder, is_met):
    for stones in combinations_with_replacement("RYBK", 6):
        ring = RINGS[RING_NUMBERS[tuple(map(stones.count, "RYBK"))]]
        met = [title(other) for other in Wonder if ring.wonders >> other & 1]
        assert (wonder in met) == is_met("".join(stones)), stones


@pytest.mark.parametrize(
    ("wonder", "letters", "points"),
    [
        ("College of the Overseers", "BRBYBK", 2),
        ("Harmonious Columns", "RRRRYK", 2),
        ("Shattered Edifice", "KYKYKY", 2),
        ("Eternal Flame", "YYYRBK", 1),
        ("Temple of Prosperity", "YYYYRB", 5),
        ("Temple of Flames", "RRRRRK", 7),
        ("Temple of Fate", "KRKKYK", 5),
        ("Temple of Clarity", "BBBBBB", 7),
        ("Tomb of the Last Age", "RYBKKK", 4),
        ("Fountain of Reflection", "RYBKYB", 4),
        ("Palace of Relics", "RBRBRB", 6),
        ("Blackened Cenotaph", "RYKRYK", 0),
        ("Crumbling Memorial", "YYYYYY", 0),
        ("Underground Library", "RRYYBK", 2),
        ("Sanctuary of the Builders", "RRRRRY", 2),
    ],
)
def test_points_count_later_stones_too_and_the_wonder_is_not_replaced(wonder, letters, points):
    table = close_ring(letters, wonder).play(f"build {wonder}")
    table.stones("RRYBK", ["g6", "g5", "g4", "g3", "g2"])
    summary = table.state.summary(0)
    assert (summary["named_wonders"], summary["named_points"]) == (wonder, points)
    assert table.s.display.bit_count() == 3


def test_only_wonders_on_display_are_offered():
    table = close_ring("RRRRYY", "Underground Library", "Eternal Flame")
    assert table.moves == ["build Temple of Flames", "build Underground Library", TOKEN]


@pytest.mark.parametrize(
    ("wonders", "die", "throw", "results"),
    [
        (["College of the Overseers"], "d8", 4, [4, 5]),
        (["Harmonious Columns"], "d4", 4, [3, 4]),
        (["Harmonious Columns", "College of the Overseers"], "d8", 6, [5, 6, 7]),
        (["Harmonious Columns", "College of the Overseers"], "d6a", 5, [4, 5]),
        (["Sanctuary of the Builders"], "d8", 4, [3, 4, 5]),
        (["Sanctuary of the Builders"], "d4", 4, [3, 4]),
        (["Sanctuary of the Builders", "College of the Overseers"], "d8", 4, [3, 4, 5, 6]),
        # The bare throw is tested, and against that Ruin only.
        (["Sanctuary of the Builders", "Harmonious Columns"], "d8", 5, [4, 5]),
    ],
)
def test_powers_that_modify_a_roll(wonders, die, throw, results):
    table = Table().built(*wonders).dice(1, seat=1, d6a=4).dice(2, seat=1, d6b=5)
    table.throws(**{die: throw}).play(f"roll {die[:2]} on site 1")
    assert table.moves == [f"make it {value}" for value in results]


def test_a_reroll_uses_the_owners_powers_and_does_not_match_itself():
    table = Table().built("College of the Overseers", "Sanctuary of the Builders", seat=1)
    table.built("Harmonious Columns").dice(1, seat=1, d8=5).cards("Lost in the Ruins")
    table.throws(d8=5).play("play Lost in the Ruins")
    assert (table.state.player, table.moves) == (1, ["make it 5", "make it 6"])


@pytest.mark.parametrize("throw", range(1, 7))
def test_shattered_edifice_rerolls_a_4_or_a_5_once(throw):
    table = Table().built("Shattered Edifice").throws(d6a=throw, d6a_=5).play("roll d6 on site 1")
    assert ("use Shattered Edifice" in table.moves) == (throw in (4, 5))
    if throw in (4, 5):
        table.play("use Shattered Edifice")
        assert (table.die("d6a").value, table.state.player) == (5, 1)


@pytest.mark.parametrize(
    ("throw", "own_dice", "cards"), [(6, 0, 1), (5, 0, 1), (6, 1, 1), (6, 2, 2)]
)
def test_eternal_flame_draws_for_a_claimed_or_boxed_ruin_without_ones_dice(throw, own_dice, cards):
    table = Table(4).built("Eternal Flame", seat=2).dice(3, seat=1, d6a=5)
    table.dice(3, seat=2, **dict.fromkeys(["d4", "d8"][:own_dice], 1))
    table.throws(d6a=throw).play("roll d6 on site 3")
    assert (table.hand(2), table.hand(3)) == (cards, 0)


def test_underground_library_keeps_one_of_two_stones():
    table = Table().built("Underground Library").empty_bag(seat=1, leaving="RB")
    table.throws(d4=1).play("roll d4 on site 1")
    assert table.moves == ["take red", "take blue"]
    assert list(table.play("take blue").s.bag) == [1, 0, 0, 0]


def test_blackened_cenotaph_takes_a_random_removed_ruin():
    table = close_ring("RRYYKK", "Blackened Cenotaph")
    taken = set()
    for table.s.rng in range(80):
        state = table.state.copy()
        state.apply("build Blackened Cenotaph")
        taken.add(state.record.players[0].from_cenotaph)
        assert state.summary(0)["ruins"] == 2
    assert sum(taken) == table.s.removed


def test_crumbling_memorial_takes_a_chosen_removed_ruin():
    table = close_ring("RRRRRR", "Crumbling Memorial").play("build Crumbling Memorial")
    assert ruins(*(move.removeprefix("take Ruin ") for move in table.moves)) == table.s.removed
    assert table.play("take Ruin teal 9").state.scores() == [6, 2]


@pytest.mark.parametrize(("cards", "points"), list(enumerate([0, 2, 6, 12, 20, 30])))
def test_ruins_of_one_colour(cards, points):
    names = [f"peach {value}" for value in (17, 9, 13, 11, 15)]
    assert scoring.ruin_points(PRINTED, ruins(*names[:cards])) == points


def test_a_card_counts_for_its_colour_and_for_a_set():
    nines = [f"{colour} 9" for colour in ("green", "purple", "peach", "grey", "teal")]
    elevens = [name.replace("9", "11") for name in nines]
    assert scoring.ruin_points(PRINTED, ruins(*nines[1:], "City of Gold")) == 8 + 7
    assert scoring.ruin_points(PRINTED, ruins(*nines, *elevens[1:])) == 2 + 4 * 6 + 5
    assert scoring.ruin_points(PRINTED, ruins(*nines, *elevens)) == 5 * 6 + 10


def test_the_gain_of_a_ruin_is_the_change_in_points():
    rng = Random(0)
    for _ in range(300):
        held, ruin = rng.getrandbits(27), rng.randrange(27)
        before, after = held & ~(1 << ruin), held | 1 << ruin
        gain = scoring.ruin_points(PRINTED, after) - scoring.ruin_points(PRINTED, before)
        assert scoring.gain_of(PRINTED, before, ruin) == gain


def winners(*holdings):
    """Each holding is a secret Ruin, then claimed ones. Tokens make the scores equal."""
    s = UnearthState(numbers=PRINTED)
    s.num_players = len(holdings)
    for player, (secret, *claimed) in zip(s.players, holdings, strict=False):
        player.dealt, player.claimed = ruins(secret), ruins(*claimed)
    top = max(scoring.points(PRINTED, player) for player in s.players)
    for player in s.players[: len(holdings)]:
        player.tokens[0] = (top - scoring.points(PRINTED, player)) // 2
        assert scoring.points(PRINTED, player) == top
    return [seat for seat in range(len(holdings)) if scoring.winners(s) >> seat & 1]


def test_tie_breaks():
    first = "green 17", "purple 15", "green 9", "purple 9", "peach 9", "grey 9"
    second = "purple 17", "green 13", "purple 13", "peach 13"
    third = "peach 17", "peach 15", "grey 15"
    assert winners(first, second, third) == [2]
    assert winners(first, second) == [0]
    assert winners(["green 9"], ["teal 11"], ["grey 11"]) == [1, 2]
    assert winners(["green 11"], ["teal 11", "grey 9"]) == [1]
    assert winners(["green 15", "grey 15"], ["teal 9", "City of Ash"]) == [1]
