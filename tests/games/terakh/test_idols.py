"""Each action of each Idol."""

import pytest

import tabletop_envs as te
from tabletop_envs.games.terakh.powers import POWER_NAMES
from tests.games.terakh.positions import (
    CLANS,
    GAME,
    hand,
    legal,
    play,
    position,
    unit_on,
    with_hit_points,
)

ALL = " ".join(CLANS)
WINS, FAILS = (8, 1), (1, 8)
COSTS = {
    "Guardian": {"attack": (0, 2)},
    "Hydra": {
        "attack": (0, 2),
        "attack two": (1, 3),
        "attack three": (2, 4),
        "change places": (3, 1),
    },
    "Keeper": {"attack": (0, 2), "draw": (1, 2), "shove": (2, 1), "heal": (3, 4)},
    "Ranger": {"attack": (0, 2), "run": (1, 2), "attack twice": (2, 3), "attack far": (3, 4)},
    "Shade": {"attack": (0, 2), "change places": (1, 1), "borrow": (3, 1)},
    "Sorceress": {
        "attack": (0, 4),
        "revive": (1, 2),
        "attack for less": (2, 3),
        "attack anywhere": (3, 4),
    },
}


def crowd(idol):
    """A portal from which every action has something to be aimed at."""
    enemies = dict.fromkeys(["A5", "A7", "B6", "A4", "A2"], "1 Guard")
    state = position(ALL, hands=[["Mend"]], A6=f"0 {idol}", A12="0 Elder", A15="0 Guard", **enemies)
    return with_hit_points(state, 3)


@pytest.mark.parametrize("name", POWER_NAMES)
def test_each_action_needs_its_mods_and_costs_its_mana(name):
    clan, action = name.split(": ")
    mods, mana = {"move": (0, 1), **COSTS[clan]}[action]
    state = crowd(f"{clan} {'ADA'[:mods]}")
    state.record.mana = mana - 1
    assert name not in legal(state)
    state.record.mana = mana
    assert play(state, name).record.mana == 0
    assert not mods or name not in legal(crowd(f"{clan} {'ADA'[: mods - 1]}"))


@pytest.mark.parametrize("clan", COSTS)
def test_an_idol_has_only_the_actions_of_its_table(clan):
    state = crowd(f"{clan} AAA")
    assert legal(state, ":") == {f"{clan}: {action}" for action in ["move", *COSTS[clan]]}
    assert not legal(state, "A6")


@pytest.mark.parametrize("clan", sorted(COSTS.keys() - {"Shade"}))
def test_an_idol_moves_one_tile(clan):
    state = play(position(ALL, A5=f"0 {clan} D", A1="1 Guard"), f"{clan}: move")
    assert legal(state) == {"A4", "A6"}
    assert (unit_on(play(state, "A4"), "A4"), unit_on(state, "A5")) == (f"0 {clan} D", None)


@pytest.mark.parametrize("clan", ["Guardian", "Hydra", "Keeper", "Shade"])
def test_an_attack_on_an_adjacent_enemy(clan):
    state = play(crowd(clan), f"{clan}: attack")
    assert legal(state) == {"A5", "A7", "B6"}
    assert unit_on(play(state, WINS, "B6", "pass"), "B6") is None


def test_the_hydra_names_two_different_targets_and_each_combat_has_its_mod():
    state = play(position(A6="0 Hydra D", A5="1 Ready", A7="1 Ready"), "Hydra: attack two")
    assert legal(play(state, "A7")) == {"A5"}
    play(state, WINS, "A5")
    assert (unit_on(state, "A7"), unit_on(state, "A5")) == (None, "1 Ready")
    play(state, (4, 4), "A-mod for Hydra", "D-mod for Hydra")
    assert (unit_on(state, "A5"), unit_on(state, "A6")) == (None, "0 Hydra ADD")


def test_the_hydra_needs_as_many_targets_as_it_attacks():
    state = position(A6="0 Hydra AA", A5="1 Ready", A7="1 Ready", A12="0 Guard")
    assert legal(state, "Hydra: attack") == {"Hydra: attack", "Hydra: attack two"}


def test_the_hydra_goes_on_after_a_failure_and_skips_a_target_that_has_left():
    units = {"A6": "0 Hydra AA", "A5": "1 Elder", "A7": "1 Guard", "C6": "2 Guard"}
    start = play(position("hydra keeper shade", **units), "Hydra: attack three", "A5", "A7")
    state = play(start.copy(), (1, 8, 8, 1), "C6", WINS, "pass")
    assert [unit_on(state, tile) for tile in units] == ["0 Hydra AA", "1 Elder", None, None]
    state = play(with_hit_points(start, 4, 1), WINS, "C6", (8, 1, 1, 8), "pass")
    assert [unit_on(state, tile) for tile in units] == ["0 Hydra AA", None, None, None]


def test_an_attacker_that_is_removed_makes_no_more_attacks():
    units = {"A6": "0 Hydra A", "A5": "1 Guard", "A7": "1 Guard", "B2": "1 Guard"}
    state = position(hands=[[], ["Reflect", "Mend"]], **units)
    play(state, "Hydra: attack two", "A5", FAILS, "A7", "cast Reflect", "pass")
    assert (unit_on(state, "A6"), unit_on(state, "A7")) == (None, "1 Guard")
    assert "end turn" in legal(state)


def test_the_hydra_changes_places_with_an_own_inka_anywhere():
    state = position(A5="0 Hydra AAD", B15="0 Ready", A4="1 Guard", A1="0 Keeper")
    assert legal(play(state, "Hydra: change places")) == {"B15"}
    play(state, "B15")
    assert (unit_on(state, "A5"), unit_on(state, "B15")) == ("0 Ready", "0 Hydra AAD")


@pytest.mark.parametrize(
    ("action", "targets"),
    [("attack", {"A1", "B5"}), ("attack twice", {"A1", "B5"}), ("attack far", {"A2", "B4"})],
)
def test_the_ranger_attacks_at_its_distance_over_units_and_through_portals(action, targets):
    enemies = dict.fromkeys(["A5", "A1", "A2", "A0", "B5", "B4"], "1 Guard")
    state = position("ranger keeper", A6="0 Ranger AAD", A4="0 Guard", **enemies)
    assert legal(play(state, f"Ranger: {action}")) == targets
    assert unit_on(play(state, WINS, min(targets)), min(targets)) is None


def test_the_ranger_cannot_attack_an_adjacent_unit():
    assert not legal(position("ranger keeper", A6="0 Ranger AAD", A5="1 Guard"), "Ranger: attack")


def test_the_ranger_runs_up_to_three_through_vacant_tiles():
    state = position("ranger keeper", A0="0 Ranger A", A3="1 Guard", A9="0 Elder", B15="1 Elder")
    assert legal(play(state, "Ranger: run")) == {"A2", "A1", "A5"}
    assert unit_on(play(state, "A5"), "A5") == "0 Ranger A"


@pytest.mark.parametrize(
    ("dice", "hit_points"), [((8, 1, 8, 1), 3), ((1, 8, 8, 1), 3), ((1, 8, 1, 8), 4)]
)
def test_the_ranger_attacks_again_only_if_it_does_not_win(dice, hit_points):
    state = position("ranger keeper", A6="0 Ranger AAD", A1="1 Elder")
    assert play(state, "Ranger: attack twice", dice, "A1").scores() == [4, hit_points]
    assert "end turn" in legal(state)


def test_the_shade_moves_up_to_two_past_units():
    state = position("shade keeper", A9="0 Shade", A10="1 Guard", A0="0 Elder")
    assert legal(play(state, "Shade: move")) == {"A4", "A11"}
    assert (unit_on(play(state, "A4"), "A4"), state.record.mana) == ("0 Shade", 4)


def test_the_shade_changes_places_with_any_adjacent_unit():
    state = position("shade keeper", A6="0 Shade A", A5="0 Elder", B6="1 Keeper DD", A8="1 Guard")
    assert legal(play(state, "Shade: change places")) == {"A5", "B6"}
    play(state, "B6")
    assert (unit_on(state, "A6"), unit_on(state, "B6")) == ("1 Keeper DD", "0 Shade A")


@pytest.mark.parametrize(
    ("shade", "defender", "is_beaten"),
    [("D", "Keeper DDD", False), ("DD", "Keeper DDD", True), ("DD", "Guard", False)],
)
def test_with_two_mods_the_shade_ignores_d_mods(shade, defender, is_beaten):
    state = position("shade keeper", A6=f"0 Shade {shade}", A5=f"1 {defender}")
    assert (unit_on(play(state, "Shade: attack", (5, 4), "A5"), "A5") is None) == is_beaten


def test_only_the_shades_own_attacks_ignore_d_mods():
    state = position("shade keeper", A12="0 Shade DD", A6="0 Guard", A5="1 Keeper D")
    assert unit_on(play(state, "attack with A6", (5, 4), "A5"), "A5") == "1 Keeper D"


def test_the_shade_borrows_the_actions_of_another_orb_until_the_turn_ends():
    units = {"A6": "0 Shade DDD", "A1": "1 Keeper D", "C12": "2 Guard"}
    state = play(position("shade keeper ranger", **units), "Shade: borrow")
    assert legal(state) == {"Keeper Orb", "Ranger Orb"}
    play(state, "Ranger Orb")
    actions = "move", "attack", "run", "attack twice"
    assert legal(state, ":") == {f"Shade as Ranger: {action}" for action in actions}
    assert not legal(state, "C12"), "it keeps its own Orb, so it commands nobody"
    play(state, "Shade as Ranger: attack", (5, 4), "A1")
    assert unit_on(state, "A1") == "1 Keeper D", "D-mods count again"
    play(state, "end turn")
    while state.player != 0:
        play(state, "end turn")
    assert (legal(state, ":"), unit_on(state, "A6")) == (
        {"Shade: move", "Shade: borrow"},
        units["A6"],
    )


def test_the_shade_and_the_keeper_each_draw_once():
    state = position("shade keeper", top=["Fate", "Peace"], A6="0 Shade AAA", A1="0 Keeper A")
    play(state, "Shade: borrow", "Keeper Orb", "Keeper: draw", "Shade as Keeper: draw")
    assert hand(state, 0) == ["Fate", "Peace"]


@pytest.mark.parametrize(
    ("action", "targets"),
    [("attack", {"A0"}), ("attack for less", {"A0"}), ("attack anywhere", {"A0", "B0", "B9"})],
)
def test_the_sorceress_attacks_on_her_panel_or_anywhere(action, targets):
    state = position("sorceress keeper", A15="0 Sorceress AAD", A0="1 Guard", B0="1 Guard")
    assert legal(play(state, f"Sorceress: {action}")) == targets
    assert unit_on(play(state, WINS, "A0"), "A0") is None


def test_the_sorceress_revives_an_inka_next_to_her():
    state = position("sorceress keeper", A3="0 Sorceress A", A2="1 Guard")
    assert legal(play(state, "Sorceress: revive")) == {"A7", "B8"}
    assert unit_on(play(state, "B8", "Ready side up"), "B8") == "0 Ready"
    full = {f"B{tile}": "0 Guard" for tile in range(5)}
    assert not legal(position("sorceress keeper", A3="0 Sorceress A", **full), "revive")


def test_the_keeper_draws_once_a_turn():
    state = play(position(top=["Fate"], A5="0 Keeper A"), "Keeper: draw")
    assert (hand(state, 0), legal(state, "draw")) == (["Fate"], set())
    play(state, "end turn", "end turn")
    assert "Keeper: draw" in legal(state if state.player == 0 else play(state, "end turn"))


def test_the_keeper_moves_an_adjacent_enemy_inka_that_has_room():
    units = {"A10": "0 Keeper AD", "A9": "1 Guard", "A4": "1 Ready", "A11": "1 Hydra"}
    state = position("keeper hydra", A0="0 Elder", **units)
    assert legal(play(state, "Keeper: shove")) == {"A4"}
    assert legal(play(state, "A4")) == {"A5"}
    assert unit_on(play(state, "A5"), "A5") == "1 Ready"


def test_the_keeper_heals_the_adjacent_wounded_elder():
    assert play(with_hit_points(position(A10="0 Keeper ADD"), 2), "Keeper: heal").scores() == [3, 4]
    assert not legal(position(A10="0 Keeper ADD"), "heal")
    assert not legal(with_hit_points(position(B10="0 Keeper ADD"), 2, 2), "heal")


def shielded(mods, guardian, dice=WINS):
    """Seat 0 has attacked the Inka on A5."""
    state = position(
        "hydra guardian", A4="0 Guard", A5="1 Ready", **{guardian: f"1 Guardian {mods}"}
    )
    return play(state, "attack with A4", dice, "A5")


@pytest.mark.parametrize(
    ("mods", "covers", "misses"),
    [
        ("", "A6", "A7"),
        ("A", "A1", "A2"),
        ("AA", "B6", "A3"),
        ("AAA", "A15", "B5"),
        ("AAA", "B6", "B7"),
    ],
)
def test_how_far_shield_reaches(mods, covers, misses):
    assert legal(shielded(mods, covers)) == {"Shield", "pass"}
    assert unit_on(shielded(mods, misses), "A5") == "0 Guard"


@pytest.mark.parametrize(("mods", "bonus"), [("", 1), ("D", 2), ("AA", 2), ("AAA", 2)])
def test_what_shield_adds(mods, bonus):
    assert unit_on(play(shielded(mods, "A6", (1 + bonus, 1)), "Shield"), "A5") == "1 Ready"
    assert unit_on(play(shielded(mods, "A6", (2 + bonus, 1)), "Shield"), "A5") == "0 Guard"


def test_shield_covers_the_guardian_once_in_each_players_turn():
    state = position("hydra keeper guardian", A4="0 Guard", A1="1 Guard", A5="2 Guardian")
    for attack in ("attack with A4", "attack with A1"):
        play(state, attack, (2, 1), "A5", "Shield", attack, (1, 1), "A5")
        assert unit_on(state, "A5") == "2 Guardian"
        play(state, "end turn")


def test_shield_is_only_for_the_defence_of_an_own_unit():
    units = {"A4": "0 Guard", "A5": "1 Ready"}
    for guardian in ("0 Guardian", "2 Guardian"):
        state = position("hydra keeper guardian", [["Mend"], ["Mend"]], A6=guardian, **units)
        assert legal(play(state, "attack with A4", "A5")) == legal(play(state, "pass")) == {"pass"}


@pytest.mark.slow
def test_random_games_reach_every_action():
    house = {name: [0, 1] for name in POWER_NAMES}
    batch, taken = te.make_batch(GAME, 256, num_players=6, house=house), set()
    batch.reset(0)
    for _ in range(4000):
        taken.update((actions := batch.random_actions()).tolist())
        batch.step(actions)
    assert [name for n, name in enumerate(batch.setup.action_names) if n not in taken] == []
