"""Unearth in words."""

from collections.abc import Iterator, Sequence

from tabletop_envs.core import Array, Config, Status, has, is_over, seats_from
from tabletop_envs.core.words import counted, listed, title
from tabletop_envs.games.unearth import scoring
from tabletop_envs.games.unearth.actions import DIE_NAMES, OWNERS
from tabletop_envs.games.unearth.claims import NOBODY, leader
from tabletop_envs.games.unearth.components import (
    GREATER,
    LESSER,
    RUIN_NAMES,
    Card,
    EndOfAge,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.grid import HEX_NAMES, PLACES
from tabletop_envs.games.unearth.hidden import seen_among_removed
from tabletop_envs.games.unearth.rings import FORMULAS
from tabletop_envs.games.unearth.rolls import rolled_die, stones_on_offer
from tabletop_envs.games.unearth.state import (
    HOME,
    NO_RUIN,
    Content,
    Numbers,
    Phase,
    Tableau,
    Tables,
    UnearthState,
)
from tabletop_envs.games.unearth.summary import SUMMARY
from tabletop_envs.games.unearth.tableau import chosen_ring, hexes_on_offer, tokens_of

CARD_EFFECTS = {
    Card.ANCIENT_MAP: "one second throw for an excavation in this turn",
    Card.READING_THE_STONES: "+1 or -1 on your next excavation",
    Card.A_NEW_DISCOVERY: "+2 on a placed die",
    Card.EXPEDITION: "throw first, then pick the Ruin",
    Card.ANCESTRAL_CLAIM: "+2 on your next excavation with a d6",
    Card.LOST_IN_THE_RUINS: "re-roll a placed die",
    Card.FORGOTTEN_SONG: "re-roll all placed dice of one value",
    Card.FORLORN: "-2 on a placed die",
    Card.BAND_OF_DELVERS: "one more excavation in this turn",
    Card.RESTORATION: "re-roll your placed dice",
}
#: The braces are for its points.
_WONDER_EFFECTS = {
    Wonder.COLLEGE_OF_THE_OVERSEERS: "{}, optional +1 on the d8",
    Wonder.HARMONIOUS_COLUMNS: "{}, optional -1 on any roll",
    Wonder.SHATTERED_EDIFICE: "{}, optional second throw after a 4 or a 5",
    Wonder.ETERNAL_FLAME: "{}, a card whenever a Ruin goes without your dice",
    Wonder.TEMPLE_OF_FLAMES: "{} per red stone",
    Wonder.TEMPLE_OF_PROSPERITY: "{} per yellow stone",
    Wonder.TEMPLE_OF_CLARITY: "{} per blue stone",
    Wonder.TEMPLE_OF_FATE: "{} per black stone",
    Wonder.TOMB_OF_THE_LAST_AGE: "{}",
    Wonder.FOUNTAIN_OF_REFLECTION: "{} per stone of your scarcest colour",
    Wonder.PALACE_OF_RELICS: "{}",
    Wonder.BLACKENED_CENOTAPH: "{}, a random removed Ruin",
    Wonder.CRUMBLING_MEMORIAL: "{}, a removed Ruin of your choice",
    Wonder.UNDERGROUND_LIBRARY: "{}, a choice of two stones from the bag",
    Wonder.SANCTUARY_OF_THE_BUILDERS: "{}, optional +1 or -1 on matching a die there",
}
_AGE_EFFECTS = {
    EndOfAge.DAY_OF_REST: "everyone drew 3 cards",
    EndOfAge.THE_GATHERING: "-1 on every roll",
    EndOfAge.FESTIVAL_OF_RECLAMATION: "+1 on every roll",
    EndOfAge.CITY_OF_GOLD: "a Ruin worth {0}",
    EndOfAge.CITY_OF_ASH: "a Ruin worth {1}",
}
_COLOURS = [colour.name.lower() for colour in Stone]
_CARDS = [title(card) for card in Card]
_SYMBOLS = dict(zip(Content, ".RYBK*", strict=True))
_HEX_WIDTH = 4


def wonder_effect(s: UnearthState, wonder: Wonder) -> str:
    """The Tomb's ring has every colour, so its owner does."""
    times = len(Stone) if wonder == Wonder.TOMB_OF_THE_LAST_AGE else 1
    points = counted(times * s.numbers.wonder_points[wonder], "point")
    return _WONDER_EFFECTS[wonder].format(points).removeprefix("0 points, ")


def age_effect(s: UnearthState, age: EndOfAge) -> str:
    return _AGE_EFFECTS[age].format(*s.numbers.city_points)


def token_span(numbers: Numbers, kinds: range) -> str:
    points = [numbers.token_points[kind] for kind in kinds]
    return f"{min(points)} to {max(points)}"


def describe(s: UnearthState, config: Config[Tables], seat: int) -> str:
    lines = [*_supply(s), *_latest_claims(s), *_sites(s, seat)]
    for other in range(s.num_players):
        lines += _player(s, other, seat)
    if s.status == Status.FINISHED:
        for other, player in enumerate(s.players[: s.num_players]):
            facts = SUMMARY(s, config, other).items()
            parts = listed(f"{k.removesuffix('_points')} {n}" for k, n in facts if "_points" in k)
            lines.append(f"Seat {other} scores {scoring.points(s.numbers, player)}: {parts}.")
    elif not is_over(s):
        turn = f"It is seat {s.active}'s turn."
        lines.append(
            f"{turn} In force: {_tallied(s.in_force, _CARDS)}." if any(s.in_force) else turn
        )
        lines.append(f"Seat {s.player} {decision(s)}.")
    return "\n".join(lines)


def _tallied(counts: Array[int], names: Sequence[str]) -> str:
    return listed((f"{n} {name}" for n, name in zip(counts, names, strict=True) if n), "none")


def _ruins(ruins: int) -> str:
    return listed((name for ruin, name in enumerate(RUIN_NAMES) if has(ruins, ruin)), "none")


def _wonders(wonders: int) -> list[Wonder]:
    return [wonder for wonder in Wonder if has(wonders, wonder)]


def _supply(s: UnearthState) -> Iterator[str]:
    if s.age_has_ended:
        yield f"Unearth. End of Age: {title(s.end_of_age)} ({age_effect(s, s.end_of_age)})."
    else:
        yield f"Unearth. Ruins to come before the End of Age: {s.ruins_deck.bit_count()}."
    if s.boxed:
        yield f"Boxed: {_ruins(s.boxed)}."
    lesser, greater = (sum(tokens_of(s.tokens, kinds)) for kinds in (LESSER, GREATER))
    yield f"Bag: {_tallied(s.bag, _COLOURS)}. Tokens: {lesser} Lesser, {greater} Greater."
    yield f"Delver deck: {sum(s.deck)}. Discards: {_tallied(s.discards, _CARDS)}."
    yield "Named Wonders on display:" if s.display else "No Named Wonder is left."
    for wonder in _wonders(s.display):
        yield f"  {title(wonder)} ({FORMULAS[wonder][0]}): {wonder_effect(s, wonder)}"


def _latest_claims(s: UnearthState) -> Iterator[str]:
    """One card can end several contests."""
    players = list(enumerate(s.players[: s.num_players]))
    for ruin in sorted({die.ruin for _, p in players for die in p.returned if die.value}):
        fates = (f"went to seat {seat}" for seat, player in players if has(player.claimed, ruin))
        line = f"Latest claim: {RUIN_NAMES[ruin]} {next(fates, 'was boxed')}."
        for seat, player in players:
            dice = [
                f"{name} = {die.value}"
                for name, die in zip(DIE_NAMES, player.returned, strict=True)
                if die.value and die.ruin == ruin
            ]
            line += f" Seat {seat} had {listed(dice)}." * bool(dice)
        yield line


def _sites(s: UnearthState, observer: int) -> Iterator[str]:
    for number, site in enumerate(s.sites):
        if site.ruin == NO_RUIN:
            continue
        contest = site.contest
        lead = "" if leader(contest) == NOBODY else f", seat {leader(contest)} leads"
        yield (
            f"Site {number + 1}: {RUIN_NAMES[site.ruin]}, at {contest.total} of"
            f" {s.numbers.claim_values[site.ruin]}{lead}."
            f" Stones: {_tallied(site.stones, _COLOURS)}."
        )
        for seat, player in enumerate(s.players[: s.num_players]):
            dice = [
                f"{name} = {die.value or '?'}{' (to be re-rolled)' * die.awaits_reroll}"
                for name, die in zip(DIE_NAMES, player.dice, strict=True)
                if die.site == number
            ]
            if dice:
                yield f"  {OWNERS[seats_from(s, observer, seat)]} {listed(dice)}"


def _player(s: UnearthState, seat: int, observer: int) -> Iterator[str]:
    player = s.players[seat]
    secret = scoring.ruins_of(player) & ~player.claimed
    if seat == observer:
        yield f"Seat {seat} (you): {counted(scoring.points(s.numbers, player), 'point')}."
        yield f"  Ruins: {_ruins(player.claimed)}. Secret: {_ruins(secret)}."
        if seen := seen_among_removed(s, seat):
            yield f"  Seen among the removed Ruins: {_ruins(seen)}."
        tokens = _tallied(player.tokens, [f"worth {points}" for points in s.numbers.token_points])
    else:
        places, points = seats_from(s, observer, seat), scoring.public_points(s.numbers, player)
        yield f"Seat {seat} (player +{places}): {counted(points, 'point')} in the open."
        yield f"  Ruins: {_ruins(player.claimed)}. Secret: {secret.bit_count()}."
        lesser, greater = (sum(tokens_of(player.tokens, kinds)) for kinds in (LESSER, GREATER))
        tokens = f"{lesser} Lesser, {greater} Greater"
    dice = zip(DIE_NAMES, player.dice, strict=True)
    free = listed((name for name, die in dice if die.site == HOME), "none")
    yield f"  Free dice: {free}. Cards in hand: {sum(player.hand)}."
    for card in Card:
        if seat == observer and player.hand[card]:
            yield f"    {player.hand[card]} {title(card)}: {CARD_EFFECTS[card]}"
    if player.tableau.wonders_built:
        yield f"  Wonders: {player.tableau.wonders_built}. Tokens: {tokens}."
    for wonder in _wonders(player.wonders):
        yield f"    {title(wonder)}: {wonder_effect(s, wonder)}"
    if any(player.tableau.stones):
        yield "  Tableau (Red, Yellow, Blue, blacK, * Wonder):"
        is_asked = seat == s.player == observer and s.phase >= Phase.PLACE_STONE
        yield from _tableau(player.tableau, names_hexes=is_asked)


def _tableau(tableau: Tableau, *, names_hexes: bool) -> Iterator[str]:
    """The stones and Wonders, and with `names_hexes` the empty hexes next to them."""
    cells = {}
    for spot, (column, row) in enumerate(PLACES):
        place = row, (2 * column + row) * _HEX_WIDTH // 2
        if tableau.hexes[spot] != Content.EMPTY:
            cells[place] = _SYMBOLS[tableau.hexes[spot]]
        elif names_hexes and spot in hexes_on_offer(tableau):
            cells[place] = HEX_NAMES[spot]
    margin = min(indent for _, indent in cells) - _HEX_WIDTH
    lines: dict[int, str] = {}
    for (row, indent), cell in sorted(cells.items()):
        lines[row] = lines.get(row, "").ljust(indent - margin) + cell
    yield from lines.values()


def decision(s: UnearthState) -> str:
    throw = f"has thrown {s.roll.throw} with the {DIE_NAMES[s.roll.die]}"
    if (site := rolled_die(s).site) != HOME:
        throw += f" on site {site + 1}"
    stone = f"{_COLOURS[s.roll.stone]} stone"
    match s.phase:
        case Phase.PLAY_CARD:
            return "may play Delver cards"
        case Phase.TARGET_DIE | Phase.NAME_VALUE:
            return f"has played {title(s.card)}: {CARD_EFFECTS[s.card]}"
        case Phase.LIFT_DIE:
            return "has no free die, and must lift one"
        case Phase.EXCAVATE | Phase.EXPEDITION_DIE:
            return "must excavate"
        case Phase.EXCAVATE_AGAIN:
            return "may excavate again"
        case Phase.THROW_AGAIN:
            return f"{throw}, and may throw again"
        case Phase.EXPEDITION_SITE:
            return f"{throw}, and chooses a Ruin"
        case Phase.MODIFY:
            return f"{throw}, and chooses how to modify it"
        case Phase.TAKE_STONE:
            source = "drawn from the bag" if any(s.roll.drawn) else f"on site {site + 1}"
            return f"takes one of the stones {source}: {_tallied(stones_on_offer(s), _COLOURS)}"
        case Phase.PLACE_STONE:
            return f"places a {stone}"
        case Phase.CHOOSE_RING:
            return f"has closed several rings with the {stone} on {HEX_NAMES[s.roll.stone_hex]}"
        case Phase.BUILD_WONDER:
            ring = _tallied(chosen_ring(s).stones, _COLOURS)
            return f"builds a Wonder on {HEX_NAMES[s.roll.wonder_hex]}, in a ring of {ring}"
        case Phase.TAKE_RUIN:
            return "looks at the removed Ruins, and takes one"
