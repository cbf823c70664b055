"""What happened, in sentences. A move is carried out again, to see the choices that were forced."""

from collections.abc import Iterator, Sequence
from copy import copy

from tabletop_envs.core import Array, Config, Decision, Status, has, is_over, seat_after
from tabletop_envs.core.words import counted, joined, sentence, their, title, who, whose
from tabletop_envs.games.unearth import rules, scoring
from tabletop_envs.games.unearth.actions import FIRST_ACTION, NO_MORE_CARDS, TOKEN, Throw
from tabletop_envs.games.unearth.cards import SHIFT
from tabletop_envs.games.unearth.components import (
    CITY_OF_GOLD,
    DICE,
    FACES,
    GREATER,
    RUIN_NAMES,
    Card,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.grid import HEX_NAMES
from tabletop_envs.games.unearth.rolls import held, rolled_die
from tabletop_envs.games.unearth.state import NO_RUIN, Phase, Tables, UnearthState
from tabletop_envs.games.unearth.text import CARD_EFFECTS, age_effect, wonder_effect


def is_mid_move(s: UnearthState) -> bool:
    return s.phase == Phase.PLACE_STONE


def narrate(
    move: Sequence[Decision[UnearthState]], config: Config[Tables], seat: int
) -> Iterator[str]:
    source = ""
    for before, choice, after in (step for decision in move for step in _steps(decision)):
        if before.phase == Phase.TAKE_STONE:
            from_bag = any(before.roll.drawn)
            source = f" from {'the bag' if from_bag else ruin_at(before, rolled_die(before).site)}"
        elif before.phase == Phase.PLACE_STONE:
            stone, spot = f"a {before.roll.stone.name.lower()} stone{source}", HEX_NAMES[choice]
            deed = f"{who(before.player, seat)} took {stone}, and placed it on {spot}"
            yield sentence(deed)
        else:
            yield from _choice(before, choice, after, seat)
        yield from _claims(before, after, seat)
    if move[-1].after.status == Status.FINISHED:
        yield from _scores(move[-1].after, seat)


def _steps(decision: Decision[UnearthState]) -> Iterator[tuple[UnearthState, int, UnearthState]]:
    s, choice = decision.before, decision.action - FIRST_ACTION[decision.before.phase]
    while choice != rules.NOT_FORCED:
        rules.carry_out(after := copy(s), choice)
        yield s, choice, after
        s, choice = after, rules.NOT_FORCED if is_over(after) else rules.forced_choice(after)


def ruin_name(ruin: int) -> str:
    return f"the {RUIN_NAMES[ruin]}" if ruin >= CITY_OF_GOLD else f"the {RUIN_NAMES[ruin]} Ruin"


def ruin_at(s: UnearthState, site: int) -> str:
    return f"{ruin_name(s.sites[site].ruin)} (site {site + 1})"


def stones(counts: Array[int]) -> str:
    """Such as "1 red and 2 blue stones"."""
    colours = [f"{counts[colour]} {colour.name.lower()}" for colour in Stone if counts[colour]]
    return f"{joined(colours, 'no')} stone{'s' * (sum(counts) != 1)}"


def _total(s: UnearthState, site: int, change: int) -> str:
    there = s.sites[site]
    return f"its dice total {there.contest.total + change} of {s.numbers.claim_values[there.ruin]}"


def _choice(s: UnearthState, choice: int, after: UnearthState, seat: int) -> Iterator[str]:
    mover, throw = who(s.player, seat), s.roll.throw
    match s.phase:
        case Phase.PLAY_CARD if choice != NO_MORE_CARDS:
            yield sentence(f"{mover} played {title(Card(choice))} ({CARD_EFFECTS[Card(choice)]})")
        case Phase.TARGET_DIE:
            yield _target(s, choice, seat)
        case Phase.NAME_VALUE:
            yield sentence(
                f"{mover} named {choice + 1}", ["each die that shows it is rolled again"]
            )
        case Phase.LIFT_DIE:
            die = s.players[s.player].dice[choice]
            deed = f"{mover} took {their(s.player, seat)} d{FACES[choice]} back"
            yield sentence(f"{deed} from {ruin_at(s, die.site)}", [_total(s, die.site, -die.value)])
        case Phase.THROW_AGAIN if choice != Throw.KEEP:
            means = title(Throw(choice))
            yield sentence(f"{mover} threw {throw}, and used {means} to throw again")
        case Phase.MODIFY:
            site, value, faces = rolled_die(s).site, choice + 1, FACES[s.roll.die]
            deed = f"{mover} {'rolled' if s.roll.is_excavation else 're-rolled'} a d{faces}"
            result = f"got {throw}" + f", which was changed to {value}" * (value != throw)
            text = f"{deed} on {ruin_at(s, site)} and {result}"
            yield sentence(text, [_total(s, site, value)])
        case Phase.BUILD_WONDER:
            yield from _wonder(s, choice, after, seat)
        case Phase.TAKE_RUIN:
            ruin = ruin_name(choice) if s.player == seat else "a secret Ruin"
            yield sentence(f"{mover} looked at the removed Ruins, and took {ruin}")


def shifted(s: UnearthState, number: int, value: int) -> int:
    """What the card that was just played makes of a die."""
    return held(number, value + (SHIFT if s.card == Card.A_NEW_DISCOVERY else -SHIFT))


def _target(s: UnearthState, choice: int, seat: int) -> str:
    owner, number = seat_after(s, s.active, choice // DICE), choice % DICE
    die, mover = s.players[owner].dice[number], who(s.player, seat)
    owners = (their if owner == s.player else whose)(owner, seat)
    target = f"{owners} d{FACES[number]} on {ruin_at(s, die.site)}"
    if s.card == Card.LOST_IN_THE_RUINS:
        return sentence(f"{mover} picked {target}, which showed {die.value}")
    value = shifted(s, number, die.value)
    deed = f"{mover} turned {target} from {die.value} to {value}"
    return sentence(deed, [_total(s, die.site, value - die.value)])


def _wonder(s: UnearthState, choice: int, after: UnearthState, seat: int) -> Iterator[str]:
    old, new, mover = s.players[s.player], after.players[s.player], who(s.player, seat)
    if choice != TOKEN:
        wonder = f"the {title(Wonder(choice))} ({wonder_effect(s, Wonder(choice))})"
    else:
        kinds = [kind for kind, count in enumerate(new.tokens) if count > old.tokens[kind]]
        wonder = "a Wonder, for which no token was left"
        for kind in kinds:
            worth = f", worth {s.numbers.token_points[kind]} points" * (s.player == seat)
            wonder = f"a {'Greater' if kind in GREATER else 'Lesser'} Wonder{worth}"
    spot = s.roll.wonder_hex
    deed = f"{mover} closed a ring around {HEX_NAMES[spot]}, and built {wonder}"
    yield sentence(deed)
    if new.from_cenotaph != old.from_cenotaph:
        ruin = (
            ruin_name(new.from_cenotaph.bit_length() - 1) if s.player == seat else "a secret Ruin"
        )
        yield sentence(f"{mover} drew {ruin} from the removed ones")


def _claims(s: UnearthState, after: UnearthState, seat: int) -> Iterator[str]:
    players = range(s.num_players)
    sites = [site for site, old in enumerate(s.sites) if old.ruin != after.sites[site].ruin]
    for site in sites:
        claimants = [n for n in players if has(after.players[n].claimed, s.sites[site].ruin)]
        if claimants:
            yield sentence(
                f"{who(claimants[0], seat)} had the best dice on {ruin_at(s, site)}, and claimed it"
            )
        else:
            yield sentence(f"the best dice on {ruin_at(s, site)} were equal, so nobody got it")
    if after.age_has_ended and not s.age_has_ended:
        age = after.end_of_age
        yield sentence(
            f"the End of Age card came up, and it was {title(age)}", [age_effect(s, age)]
        )
    for other in players if sites else ():
        old, new = s.players[other].hand, after.players[other].hand
        drawn = [title(card) for card in Card for _ in range(new[card] - old[card])]
        if drawn:
            cards = joined(drawn) if other == seat else counted(len(drawn), "Delver card")
            yield sentence(f"{who(other, seat)} drew {cards}")
    for site in sites:
        new_site = after.sites[site]
        text = f"site {site + 1} stays empty, as no Ruin is left to turn up"
        if new_site.ruin != NO_RUIN:
            ruin, bearing = ruin_name(new_site.ruin), stones(new_site.stones)
            text = f"{ruin} came up on site {site + 1}, with {bearing}"
        yield sentence(text)


def _scores(s: UnearthState, seat: int) -> Iterator[str]:
    players = s.players[: s.num_players]
    for owner, player in enumerate(players):
        ruins = scoring.ruins_of(player)
        secret = [ruin_name(r) for r in range(len(RUIN_NAMES)) if has(ruins & ~player.claimed, r)]
        parts = {
            "Ruins by colour": scoring.colour_points(ruins),
            "sets of all colours": scoring.set_points(s.numbers, ruins),
            "a City": scoring.city_points(s.numbers, ruins),
            "Wonder tokens": scoring.token_points(s.numbers, player),
            "Named Wonders": scoring.named_points(s.numbers, player),
            "three Wonders or more": scoring.builder_points(s.numbers, player),
        }
        deed = (
            f"showed {joined(secret)}, and " * bool(secret)
            + f"scored {scoring.points(s.numbers, player)}"
        )
        yield sentence(
            f"{who(owner, seat)} {deed} points",
            [joined((f"{points} for {part}" for part, points in parts.items() if points), "none")],
        )
    totals = [scoring.points(s.numbers, player) for player in players]
    if totals.count(max(totals)) > 1:
        yield "Among those with the most points, the Ruins with the highest numbers win."
