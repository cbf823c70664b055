"""Terraforming Mars under a designer's changes."""

from random import Random

import pytest

import tabletop_envs as te
from tabletop_envs.games.terraforming_mars.changes import CHANGES
from tabletop_envs.games.terraforming_mars.content.amounts import as_amount
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES, CATALOG
from tabletop_envs.games.terraforming_mars.content.lasting import Bonus, Discount
from tabletop_envs.games.terraforming_mars.content.numbers import changed_card
from tabletop_envs.games.terraforming_mars.rules import card_numbers
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.tables import CARDS, instructions, requirement
from tabletop_envs.games.terraforming_mars.terms import Count
from tests.changes.random_changes import random_changes
from tests.games.terraforming_mars.tables import game, moves, play, player, seat

GAME = "terraforming_mars_v0"
EVERY_MODULE = dict.fromkeys(["prelude", "venus", "turmoil", "colonies"], True)


def under(changes, me, **facts):
    return game(me, player(), options={"changes": changes}, **facts)


def test_every_printed_value_is_within_its_limits_and_gives_the_printed_card():
    for card in CATALOG:
        printed = {key: number.default for key, number in CHANGES.numbers(card.name).items()}
        assert CHANGES.read({card.name: printed}) is None
        assert changed_card(card.name, printed).description == card.description


def test_each_number_shows_in_the_text_of_its_card():
    for card in CATALOG:
        for key, number in CHANGES.numbers(card.name).items():
            if hasattr(number, "low"):
                other = number.low if number.default == number.high else number.high
                assert changed_card(card.name, {key: other}).description != card.description


def test_the_rules_read_every_card_as_its_text_has_it():
    changes = random_changes(CHANGES, CARD_NAMES[::2], Random(3), rare=lambda key: "m" in key[0])
    changes = {name: changes[name] | {"banned": False} for name in changes if "Begin" not in name}
    config = te.Setup(GAME, EVERY_MODULE | {"changes": changes}).config
    s = MarsState(variant=config.tables.variant)
    s.cards.differences = config.tables.differences

    def is_alike(formula, amount):
        if formula.count == Count.NOTHING:
            return card_numbers.constant_of(s, formula) == amount.times * amount.plus
        return card_numbers.rate_of(s, formula) == (amount.times, amount.per)

    for script, effect in enumerate(config.effects):
        for line, clause in zip(instructions(script), effect.clauses, strict=True):
            assert not effect.text or is_alike(line.amount, clause.amount), effect.text
    for number, card in enumerate(config.cards):
        assert card_numbers.cost_of(s, number) == card.cost
        assert is_alike(CARDS[number].points, as_amount(card.vp))
        assert list(card_numbers.requirements_of(s, number)) == [*map(requirement, card.needs)]
        for part in card.lasting:
            if isinstance(part, Bonus):
                assert card_numbers.perk_of(s, number, part.perk) == part.amount
            elif isinstance(part, Discount):
                assert card_numbers.discount_of(s, number, part.tag) == part.amount
    assert sum(new != old for new, old in zip(config.cards, CATALOG, strict=True)) > 150


def test_a_card_costs_brings_and_scores_what_the_changes_say():
    changes = {"Kelp Farming": {"cost": 5, "plant production": 7, "plants": 0, "points": 4}}
    changes["Kelp Farming"]["min oceans"] = None
    state = play(under(changes, player(mc=6, hand=["Kelp Farming"])), "play Kelp Farming")
    me = seat(state)
    assert (me.mc, me.plant, me.makes["plant"], me.makes["mc"]) == (1, 0, 7, 2)
    assert state.scores()[0] == 24


@pytest.mark.parametrize(("oxygen", "is_offered"), [(2, False), (3, True), (5, True), (6, False)])
def test_a_card_can_be_given_requirements(oxygen, is_offered):
    changes = {"Mine": {"min_oxygen": 3, "max_oxygen": 5}}
    state = under(changes, player(mc=4, hand=["Mine"]), oxygen=oxygen)
    assert ("Mine" in moves(state, "play")) == is_offered


def test_points_for_resources_have_a_new_rate():
    me = player(played=["Birds"], resources={"Birds": 7})
    assert under({"Birds": {"points": 2, "points_per": 3}}, me).scores()[0] == 20 + 4


def test_robotic_workforce_repeats_the_changed_production():
    me = player(mc=9, hand=["Robotic Workforce"], played=["Mine"])
    state = play(under({"Mine": {"steel_production": 3}}, me), "play Robotic Workforce")
    assert seat(state).makes["steel"] == 3


def test_a_price_beyond_the_largest_payment_is_paid_in_parts():
    state = play(under({"Mine": {"cost": 40}}, player(steel=21, hand=["Mine"])), "play Mine")
    assert (seat(state).steel, seat(state).mc, seat(state).makes["steel"]) == (1, 0, 1)
    assert "Mine" not in moves(
        under({"Mine": {"cost": 40}}, player(steel=19, hand=["Mine"])), "play"
    )


def test_a_trigger_that_brings_less_does_not_pay_for_a_card():
    me = player(mc=4, hand=["Moss"], played=["Viral Enhancers"])
    moss = {"Moss": {"min_oceans": None}}
    assert "Moss" in moves(under(moss, me), "play")
    assert "Moss" not in moves(under(moss | {"Viral Enhancers": {"effect_plants": 0}}, me), "play")


def test_an_attack_of_nothing_asks_for_no_victim():
    changes = {"Asteroid": {"remove_plants": 0}}
    state = game(player(mc=14, hand=["Asteroid"]), player(plant=5), options={"changes": changes})
    assert "end turn" in moves(play(state, "play Asteroid"))


def test_a_corporation_starts_as_the_changes_say():
    changes = {"Ecoline": {"starting_mc": 70, "plants": 9, "plant_production": 1}}
    state = te.new_game(GAME, 0, corporations=["Ecoline", "Helion"], changes=changes)
    while "decline" in moves(state):
        state.apply("decline")
    assert (seat(state).mc, seat(state).plant, seat(state).makes["plant"]) == (70, 9, 1)


def test_a_ban_leaves_the_other_cards_in_their_order():
    def decks(**options):
        return te.new_game(GAME, 1, beginner=True, **options).to_dict()["state"]["cards"]["at"][
            "deck"
        ]

    banned = "Comet", "Helion"
    without = decks(changes={name: {"banned": True} for name in banned})
    assert without == [name for name in decks() if name not in banned]


def test_observations_text_labels_rules_and_pictures_show_the_changed_card():
    changes = {"Lunar Beam": {"cost": 30, "heat_production": 6, "min_science_tags": 1}}
    me = player(mc=30, hand=["Lunar Beam"], played=["Research"])
    state, printed = under(changes, me), under(None, me)
    price = state.setup.observation_slices["in_view[0].price"]
    assert (state.observe(0)[price], printed.observe(0)[price]) == pytest.approx((0.5, 13 / 60))
    features = state.setup.observation_slices["in_view[0].features"]
    assert (state.observe(0) != printed.observe(0))[features].sum() == 3
    picture = state.picture(0).svg()
    label = state.labels()[state.setup.action_number("play Lunar Beam")]
    for shown in state.describe(0), label, picture:
        assert all(part in shown for part in ("30 mc", "+6 heat production", "science tags"))
        assert "+2 heat" not in shown
    assert "Lunar Beam: cost 30 instead of 13, heat production 6" in state.setup.game.rules_text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"changes": {"Dirigibles": {"cost": 3}}}, "Dirigibles, which needs venus=True"),
        (
            {"changes": {"Helion": {"banned": True}}, "corporations": ["Helion", None]},
            "Helion, which the changes ban",
        ),
        (
            {"changes": {"Helion": {"banned": True}}, "num_players": 5, "corporate_era": False},
            "leave 9 corporations to deal, and this game needs 10",
        ),
        ({"changes": {"Advanced Ecosystems": {"min_oxygen": 1}}}, "4 requirements"),
        ({"changes": {name: {"min_oxygen": 1} for name in CARD_NAMES[3:60]}}, "50 in all"),
    ],
)
def test_changes_that_do_not_fit_the_game_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        te.Setup(GAME, options)
