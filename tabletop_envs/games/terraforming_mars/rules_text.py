"""Terraforming Mars's rules under some options, for someone who is about to play."""

from collections.abc import Callable, Mapping
from typing import Any

from tabletop_envs.games.terraforming_mars.changes import CHANGES
from tabletop_envs.games.terraforming_mars.modules import prelude
from tabletop_envs.games.terraforming_mars.modules.colonies import text as colonies
from tabletop_envs.games.terraforming_mars.modules.turmoil.policies import REDS_TAX
from tabletop_envs.games.terraforming_mars.rules import generation, goals, opening, scoring, tracks
from tabletop_envs.games.terraforming_mars.rules.research import CARD_PRICE, RESEARCH_CARDS
from tabletop_envs.games.terraforming_mars.rules.sites import SOUTH_POLE_COST

Options = Mapping[str, Any]

_PLANET = f"""\
In Terraforming Mars, corporations raise the temperature from -30 to 8 in steps of 2, the oxygen \
to 14 and the oceans to 9. Each step gives 1 terraform rating (TR), which is both income and \
points. A temperature of {tracks.FIRST_HEAT_BONUS_AT} or {tracks.SECOND_HEAT_BONUS_AT} also gives \
1 heat production, and one of {tracks.OCEAN_BONUS_AT} an ocean. An oxygen of \
{tracks.OXYGEN_WARMS_AT} also raises the temperature a step."""
_MAPS = {
    "tharsis": "The map is Tharsis, where one hex is kept for Noctis City.",
    "hellas": f"The map is Hellas. Its south pole costs {SOUTH_POLE_COST} mc and brings an ocean.",
    "elysium": "The map is Elysium.",
}
_MOVES = "A move comes in steps: the card, then the payment, then any hex or target."


def _is_solo(options: Options) -> bool:
    return bool(options["num_players"] == 1)


def _ending(options: Options) -> str:
    if not _is_solo(options):
        return (
            "The game ends after the generation in which all three are finished, with a last chance"
            " to convert plants. The most points win, and then the most mc."
        )
    last = generation.SOLO_GENERATIONS
    last = generation.SOLO_GENERATIONS_WITH_PRELUDES if options["prelude"] else last
    goal = "all three are finished" + ", and Venus too" * options["venus"]
    if options["solo_goal"] == "tr63":
        goal = f"your TR is at least {scoring.SOLO_RATING_GOAL}. The project Buffer Gas buys TR"
    return (
        f"You play alone for {last} generations, and win if by then {goal}. A neutral opponent"
        " starts with two cities and two greeneries, and has every resource for you to attack."
    )


def _start(options: Options) -> str:
    rating = opening.SOLO_STARTING_RATING if _is_solo(options) else opening.STARTING_RATING
    names = options["corporations"] or [None]
    text = f"You start with {rating} TR and {int(not options['corporate_era'])} of each production."
    text += "".join(f" Seat {seat} plays {name}." for seat, name in enumerate(names) if name)
    if not all(names):
        who = "Any other seat" if any(names) else "Each seat"
        text += f" {who} keeps one of {opening.STARTING_CORPORATIONS} corporations"
        text += (
            ", or takes the Beginner Corporation before the deal." if options["beginner"] else "."
        )
    text += f" You may buy any of {opening.STARTING_PROJECTS} cards for {CARD_PRICE} mc each."
    if "Beginner Corporation" in names or (options["beginner"] and not all(names)):
        mc = (options["changes"] or {}).get("Beginner Corporation", {}).get("starting_mc", 42)
        text += f" The Beginner Corporation has {mc} mc and gets its cards free."
    return text


def _generation(options: Options) -> str:
    research = f"you draw {RESEARCH_CARDS} cards"
    if options["draft"] and not _is_solo(options):
        research = (
            f"you draft {RESEARCH_CARDS} cards, keeping one of each pack and passing it on (to the"
            " next seat in even generations, and the other way in odd ones)"
        )
    turns = "players take turns of one or two actions, until all have passed"
    return (
        f"Each later generation starts with research: {research}, and may buy each for {CARD_PRICE}"
        f" mc. Then {'you take actions until you pass' if _is_solo(options) else turns}. Last,"
        " energy turns into heat, and you gain your production and your TR in mc."
    )


def _actions(options: Options) -> str:
    first, second, third = goals.AWARD_COSTS
    contests = (
        f" You may also claim a milestone for {goals.MILESTONE_COST} mc, or fund an award for"
        f" {first}, {second} and then {third} mc. Only {goals.MOST_GOALS} of each can be taken."
    )
    return (
        "An action is one of these: play a card whose needs are met, use a card's action (once in a"
        " generation), pay for a standard project, sell cards for 1 mc each, or convert 8 plants"
        " into a greenery (which raises the oxygen) or 8 heat into temperature."
        f"{contests * (not _is_solo(options))} Steel pays 2 mc on building cards, and titanium 3 on"
        " space cards."
    )


def _tiles(options: Options) -> str:
    return (
        f"{_MAPS[options['board']]} A tile gains its hex's bonus, and 2 mc for each ocean next to"
        " it. A greenery goes next to a tile of yours if it can, and a city not next to a city."
    )


def _score(options: Options) -> str:
    text = (
        "Your score is your TR, your cards' VP, 1 for each of your greeneries, and 1 for each"
        " greenery next to each of your cities."
    )
    if _is_solo(options):
        return f"{text} It does not decide the game."
    text += (
        f" A milestone gives {scoring.MILESTONE_POINTS}, and first place in a funded award"
        f" {scoring.AWARD_POINTS}, even if it is shared."
    )
    if options["num_players"] == 2:
        return f"{text} With two players, no other place scores."
    return f"{text} Second place gives {scoring.RUNNER_UP_POINTS}, unless first is shared."


def _prelude(options: Options) -> str:
    return (
        f"Prelude: you keep {prelude.PRELUDES_KEPT} of {prelude.PRELUDES_DEALT} prelude cards, and"
        " play them before the first actions. One that cannot be done in full gives"
        f" {prelude.FAILED_PRELUDE_MC} mc instead."
    )


def _venus(options: Options) -> str:
    return (
        "Venus Next: a fourth track runs from 0 to 30 in steps of 2, each for 1 TR. Reaching"
        f" {tracks.VENUS_DRAWS_AT} also draws a card, and {tracks.VENUS_RATING_AT} gives another"
        " TR. The project Air Scrapping raises it."
    ) + " It need not be finished, and it adds a milestone and an award." * (not _is_solo(options))


def _world_government(options: Options) -> str:
    who = "you raise" if _is_solo(options) else "the first player, who changes each time, raises"
    return f"World Government: between generations {who} an unfinished track a step, for no TR."


def _turmoil(options: Options) -> str:
    return (
        "Turmoil: an action may send a delegate to a party, free from the lobby once in a"
        " generation, or for 5 mc. Between generations all lose 1 TR, the current global event"
        " strikes, and the dominant party comes to rule and pays its bonus. Its leader takes the"
        " chair and 1 TR, and its policy holds during the next actions. Under the Reds a TR costs"
        f" {REDS_TAX} mc, which you must have before the action. You have 1 influence each for the"
        " chair, for leading the dominant party, and for having a delegate there who does not lead"
        " it. The chair and each party led score 1."
    )


#: By the option that switches it on, the paragraph that each expansion adds.
EXPANSIONS: dict[str, Callable[[Options], str]] = {
    "prelude": _prelude,
    "venus": _venus,
    "world_government": _world_government,
    "turmoil": _turmoil,
    "colonies": colonies.write_rules,
}


def write_rules(options: Options) -> str:
    if options["world_government"] is None:
        options = {**options, "world_government": options["venus"]}
    parts: list[Callable[[Options], str]] = [_ending, _start, _generation, _actions, _tiles, _score]
    parts += [paragraph for name, paragraph in EXPANSIONS.items() if options[name]]
    turn = "." if _is_solo(options) else ', and "end turn" only your turn.'
    moves = f'{_MOVES} "pass" ends your generation{turn}'
    text = "\n".join([_PLANET, *(part(options) for part in parts), moves])
    return text + CHANGES.paragraph(options["changes"])
