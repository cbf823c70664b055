"""Each Cast Card but Terakh Crisis, which is tested with the rounds."""

from collections import Counter

import pytest

import tabletop_envs as te
from tabletop_envs.core.words import title
from tests.games.terakh.positions import (
    GAME,
    hand,
    legal,
    loose_orbs,
    play,
    position,
    public_deck,
    unit_on,
    with_hit_points,
)

#: Copies, rune, and who can cast it.
DECK = {
    "Berserk": (6, "infernal", "attacker"),
    "Weakness": (6, None, "attacker defender"),
    "Penetrate": (5, "infernal", "attacker defender"),
    "Fate": (6, None, "attacker defender"),
    "Switch Rolls": (4, "aqua", "attacker defender"),
    "Reflect": (4, "aqua", "defender"),
    "Peace": (4, "vitale", "defender"),
    "Neglect Spell": (5, None, "attacker"),
    "Surge": (6, None, "turn"),
    "Stride": (5, None, "turn"),
    "Shove": (4, "aqua", "turn"),
    "Quake": (3, "infernal", "turn"),
    "Rally": (4, "vitale", "turn"),
    "Mend": (2, "vitale", "turn"),
    "Recycle": (3, None, "turn"),
    "Wild Rune": (3, None, "turn"),
}
RUNE_TILES = {"aqua": 2, "vitale": 14, "infernal": 10}


def on_runes(*runes):
    panels = {"A": "0 Guard", "B": "1 Guard"}
    return {f"{panel}{RUNE_TILES[rune]}": unit for panel, unit in panels.items() for rune in runes}


def table(mine=(), theirs=(), clans="hydra keeper", **units):
    """Seats 0 and 1 have every rune."""
    return position(clans, [mine, theirs], **on_runes(*RUNE_TILES), **units)


def fight(dice, *answers, attacker="Guard", defender="Ready"):
    """A6 attacks B6. The answers alternate, from the defender's, and the rest are passes."""
    theirs, mine = ([a for a in answers[side::2] if a != "pass"] + ["Surge"] for side in (0, 1))
    state = table(mine, theirs, A6=f"0 {attacker}", B6=f"1 {defender}")
    play(state, "Hydra: attack" if "Hydra" in attacker else "attack with A6", dice, "B6")
    play(state, *(answer if answer == "pass" else f"cast {answer}" for answer in answers))
    while "pass" in legal(state):
        play(state, "pass")
    return state


def wins(*arguments, **units):
    state = fight(*arguments, **units)
    return not (unit_on(state, "B6") or "").startswith("1") or state.scores()[1] < 4


def test_the_deck_has_72_cards():
    deck = te.new_game(GAME, 0).record.deck
    copies = {name: row[0] for name, row in DECK.items()} | {"Terakh Crisis": 2}
    assert (deck.size, Counter(map(title, deck.cards[: deck.size]))) == (72, copies)
    assert deck != te.new_game(GAME, 1).record.deck


@pytest.mark.parametrize("rune", RUNE_TILES)
def test_when_each_card_can_be_cast_and_with_which_rune(rune):
    def castable(when):
        rows = DECK.items()
        return {f"cast {name}" for name, row in rows if when in row[2] and row[1] in (rune, None)}

    state = position(hands=[[*DECK, "Surge"], DECK], A3="0 Guard", B8="1 Guard", **on_runes(rune))
    play(with_hit_points(state, 3, 3), "cast Surge")
    assert legal(state, "cast") == castable("turn")
    assert legal(play(state, "attack with A3", "B8"), "cast") == castable("defender")
    assert legal(play(state, "cast Fate"), "cast") == castable("attacker")


def test_a_rune_needs_an_own_unit_of_any_kind_and_turns_with_its_panel():
    assert not legal(position(hands=[["Quake"]], A10="1 Guard", A5="0 Keeper"), "cast")
    assert legal(position(hands=[["Quake"]], B10="0 Hydra"), "cast")
    assert legal(play(position(hands=[["Quake"]], A10="0 Elder"), "rotate", "clockwise"), "cast")


def test_berserk_adds_three_and_copies_stack():
    assert wins((3, 5), "pass", "Berserk")
    assert not wins((2, 5), "pass", "Berserk")
    assert wins((1, 6), "pass", "Berserk", "pass", "Berserk")


def test_weakness_takes_two_from_the_other_side():
    assert [wins((die, 3), "Weakness") for die in (5, 6)] == [False, True]
    assert [wins((die, 5), "pass", "Weakness") for die in (3, 4)] == [False, True]


def test_penetrate_cancels_the_other_units_bonus_from_the_combat_table():
    assert [wins((die, 4), "pass", "Penetrate", defender="Elder") for die in (4, 5)] == [
        False,
        True,
    ]
    assert [wins((die, 4), "Penetrate", attacker="Hydra AAA") for die in (4, 5)] == [False, True]
    assert wins((3, 5), "pass", "Berserk", "Penetrate"), "a card's bonus stays"
    assert not wins((6, 4), "Penetrate", attacker="Elder"), "a penalty stays"


def test_fate_rolls_the_casters_die_again():
    assert not wins((5, 1, 7), "Fate")
    assert wins((5, 7, 4), "Fate")
    assert wins((1, 5, 6), "pass", "Fate")


def test_switch_rolls_exchanges_the_dice_but_not_the_modifiers():
    assert not wins((7, 2), "Switch Rolls")
    assert wins((2, 7), "pass", "Switch Rolls")
    assert not wins((4, 5), "pass", "Switch Rolls", defender="Guard")


def test_reflect_beats_an_attacker_that_fails_with_no_advance_and_no_mod():
    state = fight((4, 4), "Reflect", attacker="Hydra D", defender="Keeper")
    assert (unit_on(state, "A6"), unit_on(state, "B6")) == (None, "1 Keeper")
    assert (loose_orbs(state), state.player) == ({"hydra": "A6"}, 0)
    assert fight((4, 4), "Reflect", attacker="Elder").scores() == [3, 4]
    assert unit_on(fight((5, 4), "Reflect"), "B6") == "0 Guard"


def test_reflect_can_put_the_active_player_out():
    state = table(["Mend"], ["Reflect"], "hydra keeper shade", A6="0 Elder", B6="1 Ready")
    play(with_hit_points(state, 1), "attack with A6", (1, 8), "B6", "cast Reflect", "pass")
    assert (state.player, state.record.mana, hand(state, 1)) == (1, 5, ["Mend"])
    assert state.summary(0)["put_out_by"] == "reflect"


def test_peace_leaves_no_result_not_even_reflects():
    assert not wins((8, 1), "Peace", "Berserk")
    assert unit_on(fight((1, 8), "Reflect", "pass", "Peace"), "A6") == "0 Guard"


def test_neglect_spell_undoes_the_last_card_only():
    assert wins((8, 1), "Peace", "Neglect Spell")
    assert wins((5, 1, 8), "Fate", "Neglect Spell")
    assert wins((7, 2), "Switch Rolls", "Neglect Spell")
    assert unit_on(fight((1, 8), "Reflect", "Neglect Spell"), "A6") == "0 Guard"
    twice = "Weakness", "pass", "Weakness", "Neglect Spell"
    assert [wins((die, 3), *twice) for die in (5, 6)] == [False, True]


@pytest.mark.parametrize("neglects", range(1, 6))
def test_neglect_spell_undoes_a_neglect_spell(neglects):
    assert wins((8, 1), "Peace", *["Neglect Spell"] * neglects) == (neglects % 2 == 1)


def test_neglect_spell_cannot_follow_shield_a_pass_or_an_own_card():
    state = table(["Neglect Spell", "Fate"], ["Surge"], "red blue", A6="0 Guard", B6="1 Guardian")
    play(state, "attack with A6", "B6", "Shield")
    assert legal(state) == {"pass", "cast Fate"}
    assert legal(play(state, "cast Fate", "pass")) == {"pass"}


def test_cast_cards_go_under_the_deck_in_order():
    state = fight((4, 4), "Weakness", "Berserk", "Peace", "Neglect Spell")
    play(state, "cast Surge")
    assert public_deck(state) == ["Weakness", "Berserk", "Peace", "Neglect Spell", "Surge"]
    assert (hand(state, 0), hand(state, 1)) == ([], ["Surge"])


def test_surge_gives_two_mana_even_at_none():
    state = play(table(["Surge", "Surge"]), *["flip A2"] * 5, "cast Surge", "cast Surge")
    assert (state.player, state.record.mana) == (0, 4)


def test_stride_moves_an_own_inka_or_elder_up_to_two_vacant_tiles():
    state = position(hands=[["Stride"]], A4="0 Ready", A11="1 Guard", A15="0 Keeper")
    assert legal(play(state, "cast Stride")) == {"A4", "A9"}
    assert legal(play(state, "A9")) == {"A10"}
    state = play(position(hands=[["Stride"]], A4="0 Ready"), "cast Stride", "A4")
    assert legal(state) == {"A5", "A1", "A6", "A10", "A11"}
    assert (unit_on(play(state, "A6"), "A6"), state.record.mana) == ("0 Ready", 5)
    assert not legal(position(hands=[["Stride"]], A10="1 Guard"), "cast")


def test_shove_moves_any_enemy_inka_one_tile():
    state = position(hands=[["Shove"]], A2="0 Guard", B6="1 Ready", B5="1 Keeper")
    assert legal(play(state, "cast Shove")) == {"B6"}
    assert legal(play(state, "B6")) == {"A6", "B7", "B12"}
    assert (unit_on(play(state, "A6"), "A6"), state.record.mana) == ("1 Ready", 5)
    assert not legal(position(hands=[["Shove"]], A2="0 Guard", B5="1 Keeper"), "cast")


def test_quake_rotates_any_panel():
    state = play(table(["Quake"], A6="1 Guard"), "cast Quake")
    assert legal(state) == {"A6", "B6"}
    play(state, "B6", "anticlockwise")
    assert (unit_on(state, "B15"), unit_on(state, "A9")) == ("1 Elder", "0 Elder")
    assert state.record.mana == 5


def test_rally_revives_for_free():
    state = play(table(["Rally", "Rally"], A6="1 Guard"), "cast Rally", "B6", "Ready side up")
    assert (unit_on(state, "B6"), state.record.mana, legal(state, "cast")) == ("0 Ready", 5, set())


def test_mend_heals_only_a_wounded_elder():
    state = play(with_hit_points(table(["Mend", "Mend"]), 3, 2), "cast Mend")
    assert (state.scores(), legal(state, "cast")) == ([4, 2], set())


def test_recycle_takes_a_public_bottom_card_but_not_a_recycle():
    state = table(["Recycle", "Recycle", "Surge"])
    assert legal(state, "cast") == {"cast Surge"}
    play(state, "cast Surge", "cast Recycle")
    assert (hand(state, 0), hand(state, 0, "seen")) == (["Surge", "Recycle"], ["Surge"])
    assert (public_deck(state), legal(state, "cast")) == (["Recycle"], {"cast Surge"})


def test_recycle_cannot_take_terakh_crisis():
    state = position(hands=[["Recycle"]], top=["Terakh Crisis"], A5="0 Keeper A")
    assert not legal(play(state, "Keeper: draw"), "cast")


def test_wild_rune_lasts_until_the_casters_next_turn():
    state = position(hands=[["Wild Rune", "Peace", "Quake"]], A3="0 Guard", B8="1 Guard")
    assert legal(play(state, "cast Wild Rune"), "cast") == {"cast Quake"}
    play(state, "end turn", "attack with B8", (1, 8), "A3")
    assert legal(state) == {"pass", "cast Peace"}
    play(state, "pass")
    while state.player != 0:
        play(state, "end turn")
    assert not legal(state, "cast")
