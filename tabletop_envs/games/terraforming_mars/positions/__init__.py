"""A position that a person typed. See docs/positions.md."""

from tabletop_envs.core import Config, Position, Section, clear
from tabletop_envs.games.terraforming_mars.content.catalog import BEGINNER_CORPORATION, CARD_NAMES
from tabletop_envs.games.terraforming_mars.modules.prelude import PRELUDES_DEALT, PRELUDES_KEPT
from tabletop_envs.games.terraforming_mars.positions import board, expansions, players
from tabletop_envs.games.terraforming_mars.positions.cards import Dealer, named
from tabletop_envs.games.terraforming_mars.rules import opening
from tabletop_envs.games.terraforming_mars.rules.agenda import then, then_everyone
from tabletop_envs.games.terraforming_mars.rules.generation import solo_generations
from tabletop_envs.games.terraforming_mars.rules.interpreter import carry_on
from tabletop_envs.games.terraforming_mars.rules.research import (
    RESEARCH_CARDS,
    chosen_corporation,
    then_keep,
)
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Tables,
    Zone,
    is_solo,
    uses,
)
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Deck, Module, Op, Phase

_MOST_GENERATIONS = 100


def arrange(s: MarsState, config: Config[Tables], position: Position) -> None:
    table, you, dealer = position.table, position.you, Dealer(s, position.seat)
    last = solo_generations(s) if is_solo(s) else _MOST_GENERATIONS
    s.generation = table.integer("generation", 1, 1, last)
    usual = (s.generation - 1) % s.num_players
    s.first_player = table.name("first_player", "seat", position.seats, usual)
    s.depth = 0
    clear(s.stack)
    has_choice = "corporations" in you or isinstance(you.value("corporation"), list)
    if has_choice or (s.generation == 1 and "offer" in you):
        if s.generation > 1:
            table.refuse("generation", "corporations are chosen in generation 1")
        _open(s, position, dealer)
        board.set_neutral_tiles(s, table)
    else:
        _go_on(s, position, dealer)
    expansions.set_senate(s, position)
    expansions.set_colonies(s, position)
    dealer.hide()
    carry_on(s, 0)


def _from_you(s: MarsState, position: Position) -> list[int]:
    """Choices that are made at once can be made in any order, so yours comes first."""
    return [(position.seat + places) % s.num_players for places in range(s.num_players)]


def _offer(
    dealer: Dealer,
    you: Section,
    key: str,
    deck: Deck,
    fewest: int,
    most: int,
    zone: Zone = Zone.OFFER,
) -> list[int]:
    cards = dealer.place(you, key, [deck], zone + dealer.seat)
    if not fewest <= len(cards) <= most:
        count = most if fewest == most else f"{fewest} to {most}"
        you.refuse(key, f"name {count} {deck.name.lower()} that you were dealt, not {len(cards)}")
    return cards


def _open(s: MarsState, position: Position, dealer: Dealer) -> None:
    """The first choices: a corporation, preludes, and the projects to buy."""
    you, seats = position.you, _from_you(s, position)
    key = "corporation" if "corporation" in you else "corporations"
    if key in you or chosen_corporation(s, position.seat) == NO_CARD:
        if BEGINNER_CORPORATION in named(you, key, [Deck.CORPORATIONS]):
            you.refuse(key, "the Beginner Corporation keeps all ten projects, so it has no choice")
        _offer(dealer, you, key, Deck.CORPORATIONS, 1, len(CARD_NAMES))
    key = "hand" if "hand" in you else "offer"
    _offer(dealer, you, key, Deck.PROJECTS, 1, opening.STARTING_PROJECTS)
    if uses(s, Module.PRELUDE) or "preludes" in you:
        _offer(dealer, you, "preludes", Deck.PRELUDES, PRELUDES_KEPT, PRELUDES_DEALT)
    for seat in seats[1:]:
        known = dealer.reveal_corporation(position.players[seat], seat, Zone.HAND)
        s.players[seat].is_beginner = known == BEGINNER_CORPORATION
    for seat in seats:
        is_yours = seat == position.seat
        if chosen_corporation(s, seat) == NO_CARD:
            dealer.deal(
                Deck.CORPORATIONS, Zone.OFFER + seat, opening.STARTING_CORPORATIONS * (not is_yours)
            )
            then_keep(s, seat, Deck.CORPORATIONS, 1)
        if not is_yours and not s.players[seat].is_beginner:
            dealer.deal(Deck.PROJECTS, Zone.OFFER + seat, opening.STARTING_PROJECTS)
        if uses(s, Module.PRELUDE):
            dealer.deal(Deck.PRELUDES, Zone.OFFER + seat, PRELUDES_DEALT * (not is_yours))
            then_keep(s, seat, Deck.PRELUDES, PRELUDES_KEPT)
        then(s, Op.BROWSE, seat)
    opening.then_begin(s)


def _go_on(s: MarsState, position: Position, dealer: Dealer) -> None:
    """A game under way, at your action or in the research phase."""
    table, you = position.table, position.you
    for seat in _from_you(s, position):
        players.play_cards(s, seat, position.players[seat], dealer)
    board.set_tracks(s, table)
    board.set_tiles(s, position)
    board.set_goals(s, position)
    for seat in _from_you(s, position):
        players.set_economy(s, seat, position)
    hand = dealer.place(you, "hand", [Deck.PROJECTS], Zone.HAND + position.seat)
    dealer.place(you, "discarded", [Deck.PROJECTS], Zone.DISCARDS)
    is_research = "offer" in you or "pack" in you
    if is_research:
        _research(s, position, dealer)
    for seat in _from_you(s, position)[1:]:
        left = dealer.left(Deck.PROJECTS)
        dealer.deal(
            Deck.PROJECTS, Zone.HAND + seat, position.hand_size(seat, min(len(hand), left), left)
        )
    seen = s.num_players * (opening.STARTING_PROJECTS + RESEARCH_CARDS * (s.generation - 1))
    dealer.discard_up_to(seen)
    if not is_research:
        _act(s, position)


def _research(s: MarsState, position: Position, dealer: Dealer) -> None:
    you, seats, s.phase = position.you, _from_you(s, position), Phase.RESEARCH
    if s.generation == 1:
        you.refuse("pack", "the first draft is in generation 2")
    if "pack" in you:
        if not s.variant.draft or is_solo(s):
            you.refuse("pack", "a draft needs draft = true among the options, and an opponent")
        left = len(_offer(dealer, you, "pack", Deck.PROJECTS, 2, RESEARCH_CARDS))
        picks = RESEARCH_CARDS - left
        _offer(dealer, you, "drafted", Deck.PROJECTS, picks, picks, Zone.ASIDE)
        for _ in range(left):
            for seat in seats:
                then(s, Op.DRAFT, seat)
            then(s, Op.PASS_PACKS)
        then(s, Op.END_DRAFT)
    else:
        left = RESEARCH_CARDS
        _offer(dealer, you, "offer", Deck.PROJECTS, 1, RESEARCH_CARDS)
    for seat in seats[1:]:
        dealer.deal(Deck.PROJECTS, Zone.OFFER + seat, left)
        dealer.deal(Deck.PROJECTS, Zone.ASIDE + seat, RESEARCH_CARDS - left)
    for seat in seats:
        then(s, Op.BROWSE, seat)
    then_everyone(s, Op.CHECK_OUT)
    then(s, Op.OPEN_ACTIONS)


def _act(s: MarsState, position: Position) -> None:
    s.phase = Phase.ACTION
    for player, typed in zip(s.players, position.players, strict=False):
        player.has_passed, player.rating_raised = typed.switch("passed"), typed.switch("tr_raised")
    if s.players[position.seat].has_passed:
        position.you.refuse("passed", "then you have no move to make")
    is_alone = sum(not player.has_passed for player in s.players[: s.num_players]) == 1
    s.actions_taken = position.table.integer("actions_taken", 0, 0, 1) * (not is_alone)
    then(s, Op.ACT, position.seat)
