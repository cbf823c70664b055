"""What happened, in sentences.

One decision can set off a card, the triggers of others and a whole change of generation. So it is
carried out again, task by task, and what each task did goes into the sentence of its cause.
"""

from collections.abc import Iterator, Sequence
from copy import copy

from tabletop_envs.core import Config, Decision, Event
from tabletop_envs.core.words import joined, their, who, whose
from tabletop_envs.games.terraforming_mars import actions
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tabletop_envs.games.terraforming_mars.content.senate import (
    GLOBAL_EVENTS,
    POLICIES,
    RULING_BONUSES,
)
from tabletop_envs.games.terraforming_mars.events.effects import Effects, party_name
from tabletop_envs.games.terraforming_mars.events.passage import Passage, noun
from tabletop_envs.games.terraforming_mars.rules.interpreter import step_through
from tabletop_envs.games.terraforming_mars.rules.scoring import Points, count_points, total_points
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Tables,
    Task,
    in_turn_order,
    is_solo,
    owns,
)
from tabletop_envs.games.terraforming_mars.tables import (
    ACTION_CARDS,
    AWARD_NAMES,
    MILESTONE_NAMES,
    PROJECT_NAMES,
)
from tabletop_envs.games.terraforming_mars.terms import (
    NO_CARD,
    NO_EVENT,
    Op,
    Phase,
    Resource,
)

#: Questions that begin a move, whatever the phase.
_OPENERS = (
    *(Op.ACT, Op.BEGINNER, Op.DRAFT, Op.DROP_COLONY_TILE),
    *(Op.FINAL_GREENERY, Op.PLAY_PRELUDE, Op.WORLD_GOVERNMENT),
)
#: Tasks after which a new sentence begins, with no headline.
_BREAKS = (
    *(Op.BEGINNER, Op.DRAFT, Op.DROP_COLONY_TILE),
    *(Op.END_ACTION, Op.RESEARCH_PHASE, Op.SEAT_CHAIRMAN),
)
_DEEDS = {
    actions.PASS: "passed",
    actions.CONVERT_PLANTS: "converted",
    actions.CONVERT_HEAT: "converted",
    **dict.fromkeys(actions.TRADE, "traded"),
    **{
        a: f"used the standard project {n}"
        for a, n in zip(actions.PROJECT, PROJECT_NAMES, strict=True)
    },
    **{
        a: f"claimed the milestone {n}" for a, n in zip(actions.CLAIM, MILESTONE_NAMES, strict=True)
    },
    **{a: f"funded the award {n}" for a, n in zip(actions.FUND, AWARD_NAMES, strict=True)},
}
_SCORE_PARTS = {"rating": "TR", "turmoil": "the chair and party leaders"}


def is_mid_move(s: MarsState) -> bool:
    op = s.task.step.op
    if s.phase == Phase.SOLAR:
        return op == Op.PLACE and not is_global_event(s)
    if s.phase in (Phase.SETUP, Phase.RESEARCH) and op in (Op.KEEP, Op.BUY):
        return s.players[s.player].considered > 0
    return op not in _OPENERS


def is_global_event(s: MarsState) -> bool:
    """Whether the present task is part of one."""
    return any(task.step.op == Op.NEW_GOVERNMENT for task in s.stack[: s.depth])


def narrate(
    move: Sequence[Decision[MarsState]], config: Config[Tables], seat: int
) -> Iterator[Event]:
    story = _Story(move[0].before, seat)
    for decision in move:
        s = copy(decision.before)
        s.cards.num_moves = 0  # so that the log, which the rules only write, has room
        before = copy(s)
        for task, action in step_through(s, config.tables, decision.action):
            story.add(before, s, task, action)
            before = copy(s)
    for passage in story.passages:
        if passage.deeds or (passage.headline and passage.is_news):
            marks = dict.fromkeys(config.tables.numbers[mark] for mark in passage.marks)
            yield Event(passage.text(), marks)


class _Story:
    """The passages of one move, as one seat saw it."""

    def __init__(self, s: MarsState, observer: int) -> None:
        self.passages: list[Passage] = []
        self._observer = observer
        self._open()
        if is_global_event(s):
            self._open(f"{GLOBAL_EVENTS[s.senate.current].name} took effect", is_news=False)

    def add(self, before: MarsState, s: MarsState, task: Task, action: int | None) -> None:
        if task.step.op == Op.PRODUCTION_PHASE:
            self._production(before, s)
            return
        self._begin_step(s, task)
        if action is not None and task.step.op != Op.FUND_FREE:
            self._begin_action(s, task, action)
        if task.step.op != Op.CULL:  # whose card is the prey, and not the cause
            self._latest = self._passage_for(task)
        payer = self._latest.payer
        Effects(before, s, task, self._observer).add_to(self._latest, action)
        if action is not None and action in actions.PLAY:  # which is on the table before it is paid
            self._latest.payer = payer
        if task.step.op == Op.CHECK_OUT and not self._latest.deeds.get(
            self._who(task.seat), {}
        ).get("bought"):
            self._latest.tell(self._who(task.seat), "bought no cards")
        elif task.step.op == Op.TURMOIL_STEP and s.senate.current != NO_EVENT:
            event = GLOBAL_EVENTS[s.senate.current]
            self._open(f"the global event {event.name} came due. {event.description}")
            self._open(f"{event.name} took effect", is_news=False)

    def _who(self, seat: int) -> str:
        return who(seat, self._observer)

    def _open(
        self,
        headline: str = "",
        payer: int | None = None,
        card: int = NO_CARD,
        *,
        is_news: bool = True,
    ) -> None:
        """The tasks that follow belong to this passage, unless another card brought them."""
        self._main = self._latest = Passage(headline, payer, is_news)
        self._by_card = {card: self._main, NO_CARD: self._main}
        self._main.marks += [actions.CHOOSE[card]] * (card != NO_CARD)
        self.passages.append(self._main)

    def _passage_for(self, task: Task) -> Passage:
        if task.card not in self._by_card:
            card = f"{whose(task.seat, self._observer)} card {CARD_NAMES[task.card]}"
            self._by_card[task.card] = Passage(f"{card} took effect", is_news=False)
            self.passages.append(self._by_card[task.card])
        return self._by_card[task.card]

    def _begin_action(self, s: MarsState, task: Task, action: int) -> None:
        seat, card, deed = task.seat, NO_CARD, _DEEDS.get(action)
        if action in actions.PLAY:
            card = action - actions.PLAY.start
            deed = f"played {'the prelude ' * (task.step.op == Op.PLAY_PRELUDE)}{CARD_NAMES[card]}"
            if not owns(s, seat, card):
                deed = f"could not carry out the prelude {CARD_NAMES[card]}, and discarded it"
        elif action in actions.USE:
            card = ACTION_CARDS[action - actions.USE.start]
            deed = f"used {CARD_NAMES[card]}{' again' * (task.step.op == Op.REPEAT_ACTION)}"
        elif action == actions.FIRST_ACTION:
            card = s.players[seat].corporation
            deed = f"took the first action of {CARD_NAMES[card]}"
        elif action == actions.PARTY_ACTION:
            deed = f"used the action of {party_name(s.senate.ruling)}"
        elif action == actions.END_TURN:
            deed = f"ended {their(seat, self._observer)} turn"
        elif action in actions.ADVANCE:
            seat, deed = s.player, "acted for the World Government"
        elif action == actions.PASS and task.step.op == Op.FINAL_GREENERY:
            deed = "made no more greeneries"
        if deed:
            self._open(f"{self._who(seat)} {deed}", seat, card)
            self._main.link = "" if deed == "converted" else "for "
            is_on_board = any(
                action in kind for kind in (actions.CLAIM, actions.FUND, actions.PROJECT)
            )
            self._main.marks += [action] * is_on_board

    def _begin_step(self, s: MarsState, task: Task) -> None:
        op = task.step.op
        if op == Op.FOUND_CORPORATION:
            card = s.players[task.seat].corporation
            self._open(f"{self._who(task.seat)} started as {CARD_NAMES[card]}", card=card)
        elif op == Op.TURMOIL_STEP:
            self._open("the terraform ratings were revised, as after every generation")
        elif op == Op.NEW_GOVERNMENT:
            party = s.senate.ruling
            self._open(f"{party_name(party)} took power. The policy is now: {POLICIES[party]}")
            self._main.marks.append(actions.PARTY[party])
            self._open(f"the ruling bonus ({RULING_BONUSES[party].text}) was paid", is_news=False)
        elif op == Op.COLONY_PRODUCTION:
            self._open("the trade fleets went home, and the colony tiles' markers moved up")
        elif op == Op.NEXT_GENERATION:
            first = f", with {self._who(s.first_player)} as the first player" * (not is_solo(s))
            self._open(f"generation {s.generation} began{first}")
        elif op == Op.LAST_ROUND:
            goal = f"the goal was {'met' if s.solo_won else 'missed'}"
            done = goal if is_solo(s) else "Mars is terraformed"
            self._open(f"{done}, and plants can be converted a last time before the scoring")
        elif op == Op.END_GAME:
            self._scores(s)
        elif op in _BREAKS or (op == Op.CHECK_OUT and s.phase in (Phase.SETUP, Phase.RESEARCH)):
            self._open()

    def _production(self, before: MarsState, s: MarsState) -> None:
        self._open(f"generation {s.generation} ended")
        for position in range(s.num_players):
            seat = in_turn_order(s, position)
            old, new = before.players[seat].stock, s.players[seat].stock
            moved = {Resource.ENERGY: -old[Resource.ENERGY], Resource.HEAT: old[Resource.ENERGY]}
            self._open()
            for resource in Resource:
                if made := new[resource] - old[resource] - moved.get(resource, 0):
                    verb = "produced" if made > 0 else "lost"
                    self._main.count(self._who(seat), verb, abs(made), noun(resource))
            if energy := old[Resource.ENERGY]:
                self._main.tell(self._who(seat), "turned", f"{energy} leftover energy into heat")

    def _scores(self, s: MarsState) -> None:
        for seat in range(s.num_players):
            total = count_points(s, seat, points := Points())
            parts = [
                f"{value} for {_SCORE_PARTS.get(part, part)}"
                for part in Points._kind.fields
                if (value := getattr(points, part))
            ]
            self._open(f"{self._who(seat)} scored {total} points: {joined(parts, 'none at all')}")
        totals = [total_points(s, seat) for seat in range(s.num_players)]
        if totals.count(max(totals)) > 1:
            self._open("among those with the most points, the most mc wins")
