"""What the mover is asked, and what each answer does and costs."""

from collections.abc import Callable
from copy import copy

from tabletop_envs.core import has, popcount
from tabletop_envs.core.words import counted, joined, sentence, who, whose
from tabletop_envs.games.terraforming_mars import actions
from tabletop_envs.games.terraforming_mars.config import MarsConfig
from tabletop_envs.games.terraforming_mars.content import goals, senate, standard
from tabletop_envs.games.terraforming_mars.content.catalog import (
    BEGINNER_CORPORATION,
    CARD_NAMES,
    CATALOG,
)
from tabletop_envs.games.terraforming_mars.content.colony_tiles import COLONY_TILES
from tabletop_envs.games.terraforming_mars.content.maps import hex_name
from tabletop_envs.games.terraforming_mars.events import is_global_event
from tabletop_envs.games.terraforming_mars.events.effects import TILES, owner_name, party_name
from tabletop_envs.games.terraforming_mars.events.passage import Noun, noun
from tabletop_envs.games.terraforming_mars.geography import NEIGHBOURS
from tabletop_envs.games.terraforming_mars.modules.colonies import stormcraft, trading
from tabletop_envs.games.terraforming_mars.modules.prelude import (
    FAILED_PRELUDE_MC,
    can_play_prelude,
)
from tabletop_envs.games.terraforming_mars.modules.turmoil import policies
from tabletop_envs.games.terraforming_mars.rules import goals as contests
from tabletop_envs.games.terraforming_mars.rules import research, scoring, turn
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate, parameter_value
from tabletop_envs.games.terraforming_mars.rules.money import card_price, worth
from tabletop_envs.games.terraforming_mars.rules.questions import FIRST_BRANCH
from tabletop_envs.games.terraforming_mars.rules.sites import SOUTH_POLE_COST, map_of
from tabletop_envs.games.terraforming_mars.rules.tiles import ocean_money
from tabletop_envs.games.terraforming_mars.rules.tracks import TRACK_STEPS, steps_left
from tabletop_envs.games.terraforming_mars.state import MarsState, owner_of
from tabletop_envs.games.terraforming_mars.tables import (
    ACTION_CARDS,
    AWARD_NAMES,
    AWARDS,
    EVENT_NAMES,
    MILESTONE_NAMES,
    PROJECT_NAMES,
)
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_CARD,
    Colony,
    Currency,
    Deck,
    Op,
    Parameter,
    Party,
    Resource,
    Tile,
    Token,
    word,
)


def _units(kind: type[Resource | Token], what: int, count: int) -> str:
    return counted(count, "resource") if kind(what) is Token.ANY else noun(kind(what)).times(count)


def _to_go(s: MarsState) -> str:
    return f" ({s.task.amount} to go)" * (s.task.amount > 1)


def _turn(s: MarsState) -> str:
    if sum(not player.has_passed for player in s.players[: s.num_players]) == 1:
        return "What is your next action?"
    return f"What is the {'second' if s.actions_taken else 'first'} action of your turn?"


def _sale(s: MarsState) -> str:
    card, price = research.card_for_sale(s, s.player), research.buying_price(s, s.player)
    money = research.money_to_shop(s, s.player)
    return f"Will you buy {CARD_NAMES[card]} for {price} of your {money} mc?{_to_go(s)}"


def _payment(s: MarsState) -> str:
    currency = Currency(s.task.step.how)
    how_much = f"How {'many' if word(currency).endswith('s') else 'much'} {word(currency)}"
    each = worth(s, s.player, currency)
    return f"You owe {s.task.amount} mc. {how_much} will you pay with, at {each} mc each?"


#: Each is given the state, and its task's `what` and amount.
_QUESTIONS: dict[Op, str | Callable[[MarsState, int, int], str]] = {
    Op.ACT: lambda s, *_: _turn(s),
    Op.BUY: lambda s, *_: _sale(s),
    Op.PAY_WITH: lambda s, *_: _payment(s),
    Op.PICK_AMOUNT: "How large will X be?",
    Op.CHOOSE: "Which will you do?",
    Op.PLACE: lambda _, what, n: f"Where will you place {TILES[Tile(what)]}?",
    Op.CLAIM_LAND: "Which hex will you reserve for your own tiles?",
    Op.CUT: lambda _, what, n: f"Who must lose {n} {word(Resource(what), 1)} production?",
    Op.REMOVE: lambda _, what, n: f"Who will lose up to {_units(Resource, what, n)}?",
    Op.STEAL: lambda _, what, n: f"From whom will you steal up to {_units(Resource, what, n)}?",
    Op.SEIZE: "How much will you remove?",
    Op.LOOT: "How much will you steal?",
    Op.HUNT: lambda _, what, n: f"Which card will lose up to {_units(Token, what, n)}?",
    Op.CULL: "How many will you remove from it?",
    Op.TAKE: lambda _, what, n: f"Which card must lose {_units(Token, what, 1)}?",
    Op.ADD: lambda _, what, n: f"Which of your cards will get {_units(Token, what, n)}?",
    Op.SPEND_TOKEN: lambda _, what, n: f"From which card will you spend {_units(Token, what, n)}?",
    Op.COPY: "Which card's production will you repeat?",
    Op.DISCARD: lambda s, *_: f"Which card will you discard?{_to_go(s)}",
    Op.SELL: "Which card will you sell, for 1 mc?",
    Op.KEEP: lambda s, what, n: f"Which of these {word(Deck(what))} will you keep?{_to_go(s)}",
    Op.DRAFT: "Which card will you draft? You pass the rest on, and may then buy what you drafted.",
    Op.BEGINNER: "Will you play as the Beginner Corporation?",
    Op.FINAL_GREENERY: "The game is ending. Will you convert plants into a greenery?",
    Op.PLAY_PRELUDE: "Which prelude will you play now?",
    Op.PLAY_FROM_HAND: "Which card will you play from your hand?",
    Op.FUND_FREE: "Which award will you fund, for free?",
    Op.REPEAT_ACTION: "Which action will you use again?",
    Op.WORLD_GOVERNMENT: "What will the World Government advance? Nobody gains TR or bonuses.",
    Op.DELEGATE: lambda _, what, n: f"To which party will you send {counted(n, 'delegate')}?",
    Op.RECRUIT: "In which party will your delegate replace a neutral one?",
    Op.BAN: "Which party will lose a delegate?",
    Op.BAN_FROM: lambda _, what, n: f"Whose delegate will leave {party_name(what)}?",
    Op.REMOVE_OCEAN: "Which ocean will you take off the map?",
    Op.BUILD_COLONY: "Where will you build a colony?",
    Op.TRADE: "With which colony tile will you trade?",
    Op.BOOST_TRACK: lambda _, what, n: f"Will you first raise the marker of {word(Colony(what))}?",
    Op.RAISE_TRACK: "Which colony tile's marker will move up?",
    Op.LOWER_TRACK: "Which other colony tile's marker will move down?",
    Op.ADD_COLONY_TILE: "Which colony tile will you bring into play?",
    Op.DROP_COLONY_TILE: "Which colony tile will you play without?",
    Op.HEAT_WITH_FLOATERS: lambda _, what, n: f"You owe {n} heat. How many floaters will you use?",
}
_DECLINES = {
    Op.BEGINNER: "choose between two other corporations, and pay for the cards that you keep",
    Op.BOOST_TRACK: "leave the marker where it is",
}
_CARD_VERBS = {Op.KEEP: "keep", Op.DRAFT: "draft", Op.DISCARD: "discard", Op.SELL: "sell"}


def question(s: MarsState, config: MarsConfig) -> str:
    task, wording = s.task, _QUESTIONS[s.task.step.op]
    asked = wording if isinstance(wording, str) else wording(s, task.step.what, task.amount)
    if task.step.op == Op.PLACE and task.seat == NEUTRAL:
        asked += " It is a neutral tile, so nobody gains its TR or its bonus."
    if is_global_event(s):
        return f"Global event {EVENT_NAMES[s.senate.current]}: {asked}"
    return asked if task.card == NO_CARD else f"{CARD_NAMES[task.card]}: {asked}"


def label(s: MarsState, config: MarsConfig, number: int) -> str:
    action = config.tables.actions[number]
    for kind, write in _BY_KIND:
        if action in kind:
            return sentence(write(s, action - kind.start))
    for kind, quote in _FROM_CARDS:
        if action in kind:
            return sentence(quote(s, config, action - kind.start))
    op = s.task.step.op
    if op in _PAYMENTS:
        return sentence(_paying(s, action))
    return sentence((_branch if op == Op.CHOOSE else _other)(s, config, action))


def _card(config: MarsConfig, card: int) -> str:
    return f"{CARD_NAMES[card]} {config.cards[card].description.replace(')', ').', 1)}"


def _play(s: MarsState, config: MarsConfig, card: int) -> str:
    if s.task.step.op == Op.PLAY_PRELUDE:
        if can_play_prelude(copy(s), s.player, card):
            return f"play {_card(config, card)}"
        return f"discard {CARD_NAMES[card]}, which you cannot carry out, for {FAILED_PRELUDE_MC} mc"
    discount = s.task.amount if s.task.step.op == Op.PLAY_FROM_HAND else 0
    kind = ", ".join(map(word, (CATALOG[card].kind, *CATALOG[card].tags)))
    rules = config.cards[card].description.partition(")")[2]
    return (
        f"play {CARD_NAMES[card]} for {card_price(s, s.player, card, discount)} mc ({kind}).{rules}"
    )


def _use(s: MarsState, config: MarsConfig, index: int) -> str:
    card = ACTION_CARDS[index]
    return f"use {CARD_NAMES[card]}{_held(s, card)}: {config.cards[card].action.text}"


def _held(s: MarsState, card: int) -> str:
    holds = CATALOG[card].holds
    return f" (it holds {noun(holds).times(s.cards.tokens[card])})" if holds else ""


def _choose(s: MarsState, config: MarsConfig, card: int) -> str:
    op, amount, name = s.task.step.op, s.task.amount, CARD_NAMES[card]
    if op in _CARD_VERBS:
        return f"{_CARD_VERBS[op]} {_card(config, card)}"
    if op == Op.COPY:
        return f"repeat the production of {_card(config, card)}"
    units = noun(CATALOG[card].holds).times(1 if op == Op.TAKE else amount)
    deed = {Op.ADD: f"add {units} to", Op.SPEND_TOKEN: f"spend {units} from"}.get(op)
    deed = deed or f"remove {'up to ' * (op == Op.HUNT)}{units} from"
    return f"{deed} {whose(owner_of(s, card), s.player)} {name}{_held(s, card)}"


def _project(s: MarsState, project: int) -> str:
    name, price = PROJECT_NAMES[project], turn.project_price(s, s.player, project)
    return (
        f"standard project {name}, for {price} mc: {standard.STANDARD_PROJECTS[name].effect.text}"
    )


def _claim(s: MarsState, milestone: int) -> str:
    name, points = MILESTONE_NAMES[milestone], scoring.MILESTONE_POINTS
    return f"claim the milestone {name} for {contests.MILESTONE_COST} mc: gain {points} points"


def _fund(s: MarsState, award: int) -> str:
    name, is_free = AWARD_NAMES[award], s.task.step.op == Op.FUND_FREE
    price = "free" if is_free else f"{contests.AWARD_COSTS[contests.awards_funded(s)]} mc"
    measure = goals.AWARDS[name].text.removeprefix("your ").replace("your ", "")
    counts = (f"{who(n, s.player)}: {evaluate(s, AWARDS[award], n)}" for n in range(s.num_players))
    return (
        f"fund the award {name} for {price}: {scoring.AWARD_POINTS} points at the end for whoever"
        f" has the most {measure} ({', '.join(counts)})"
    )


def _hex(s: MarsState, hex_: int) -> str:
    op, seat, mars, tiles = s.task.step.op, s.task.seat, map_of(s), s.board.tiles
    bonus, notes = mars.bonuses[hex_], []
    gains = [noun(r).times(bonus.resources[r]) for r in Resource if bonus.resources[r]]
    gains += [counted(bonus.cards, "card")] * bool(bonus.cards)
    if op != Op.PLACE or seat == NEUTRAL:
        notes.append(f"its bonus is {joined(gains)}" if gains else "it has no bonus")
    else:
        money = ocean_money(s, seat, hex_)
        gains += [f"{money} mc from the oceans beside it"] * bool(money)
        notes.append(f"gain {joined(gains)}" if gains else "it has no bonus")
        notes += [f"pay {SOUTH_POLE_COST} mc to place an ocean"] * has(mars.south_pole, hex_)
    greeneries = popcount(NEIGHBOURS[hex_] & tiles[Tile.GREENERY])
    near = [Noun("greenery", "greeneries").times(greeneries)] * bool(greeneries)
    for owner in range(s.num_players):
        if cities := popcount(NEIGHBOURS[hex_] & tiles[Tile.CITY] & s.board.owned[owner]):
            near.append(f"{cities} of {whose(owner, s.player)} cities")
    notes += [f"it lies next to {joined(near)}"] * bool(near)
    return sentence(f"hex {hex_name(hex_)}", notes)


def _amount(s: MarsState, config: MarsConfig, index: int) -> str:
    task, op, count = s.task, s.task.step.op, index + 1
    if op == Op.PICK_AMOUNT:
        return f"X is {task.step.what + count}: {config.effects[task.step.script].text}"
    if op == Op.CULL:
        return f"remove {noun(CATALOG[task.card].holds).times(count)} from {CARD_NAMES[task.card]}"
    if op == Op.BOOST_TRACK:
        income = _income(s, Colony(task.step.what), count)
        return f"raise it {counted(count, 'step')}, for this income: {income}"
    victim = _victim(s, task.step.how)
    units = _units(Resource, task.step.what, count)
    return f"{'steal' if op == Op.LOOT else 'remove'} {units} from {victim}"


def _victim(s: MarsState, owner: int) -> str:
    return "yourself" if owner == s.player else owner_name(owner, s.player)


def _target(s: MarsState, places: int) -> str:
    owner = actions.target_of(s, actions.TARGET.start + places)
    op, what, name = s.task.step.op, s.task.step.what, _victim(s, owner)
    if op == Op.BAN_FROM:
        return f"ban a delegate of {'yours' if owner == s.player else name}"
    if op == Op.TAKE:
        return "take it from the neutral side, which costs you nothing"
    if op == Op.CUT:
        cut = f"take {s.task.amount} {word(Resource(what), 1)} production from {name}"
        return cut if owner == NEUTRAL else f"{cut}, out of {s.players[owner].production[what]}"
    held = "" if owner == NEUTRAL else f", out of {s.players[owner].stock[what]}"
    units = _units(Resource, what, s.task.amount)
    return f"{'steal' if op == Op.STEAL else 'remove'} up to {units} from {name}{held}"


def _advance(s: MarsState, track: int) -> str:
    value = parameter_value(s, track) + TRACK_STEPS[track]
    if track == Parameter.OCEANS:
        return f"place ocean number {value}"
    unit = " °C" if track == Parameter.TEMPERATURE else "%"
    return f"raise {word(Parameter(track))} to {value}{unit}"


def _party(s: MarsState, party: int) -> str:
    members = [
        f"{'neutral' if owner == NEUTRAL else who(owner, s.player)}: {count}"
        for owner, count in enumerate(s.senate.delegates[party])
        if count
    ]
    notes = ", ".join(["dominant"] * (party == s.senate.dominant) + members) or "no delegates"
    return (
        f"{party_name(party)} ({notes}). Ruling bonus: {senate.RULING_BONUSES[Party(party)].text}."
        f" Policy: {senate.POLICIES[Party(party)]}"
    )


def _trade(s: MarsState, way: int) -> str:
    fee, resource = trading.fee_of(s, s.player, actions.TRADE[way])
    return f"trade for {fee} {word(Resource(resource))}: gain the income of a colony tile"


def _income(s: MarsState, colony: Colony, steps: int = 0) -> str:
    return (
        COLONY_TILES[colony].incomes[s.colonies.tiles[colony].track + steps].text or "gain nothing"
    )


def _colony(s: MarsState, index: int) -> str:
    op, colony = s.task.step.op, Colony(index)
    name, declared, tile = word(colony), COLONY_TILES[colony], s.colonies.tiles[colony]
    if op == Op.TRADE:
        owners = joined(who(owner, s.player) for owner in tile.owners[: tile.colonies])
        bonus = f". The colony bonus ({declared.bonus.text}) goes to {owners}" * bool(owners)
        return f"trade with {name}: {_income(s, colony)}{bonus}"
    if op in (Op.RAISE_TRACK, Op.LOWER_TRACK):
        income = _income(s, colony, 1 if op == Op.RAISE_TRACK else -1)
        return f"{name}, whose income then becomes: {income}"
    return f"{name}. Building there: {declared.placement.text}. Colony bonus: {declared.bonus.text}"


def _branch(s: MarsState, config: MarsConfig, action: int) -> str:
    step = s.task.step
    return config.effects[step.script + action - FIRST_BRANCH[step.what]].text or "do nothing"


def _paying(s: MarsState, action: int) -> str:
    is_heat = s.task.step.op == Op.HEAT_WITH_FLOATERS
    currency = Currency.FLOATERS if is_heat else Currency(s.task.step.how)
    each = stormcraft.HEAT_PER_FLOATER if is_heat else worth(s, s.player, currency)
    units, due = action - actions.PAY_NONE[currency], "heat" if is_heat else "mc"
    rest, paid = s.task.amount - units * each, f"pay {units or 'no'} {word(currency, units)}"
    if rest > 0:
        return f"{paid}, which leaves {rest} {due} to pay"
    return f"{paid}, which covers it all" + f" and wastes {-rest} {due}" * (rest < 0)


def _other(s: MarsState, config: MarsConfig, action: int) -> str:
    op, seat = s.task.step.op, s.player
    if op == Op.BUY:
        card, price = research.card_for_sale(s, seat), research.buying_price(s, seat)
        if action == actions.BUY:
            return f"pay {price} mc to buy {_card(config, card)}"
        return f"decline {CARD_NAMES[card]}"
    if action == actions.DECLINE:
        return _DECLINES.get(op, "take nothing from anybody")
    if action == actions.PASS and op == Op.FINAL_GREENERY:
        return "make no more greeneries"
    if action == actions.ACCEPT:
        return f"play as the {_card(config, BEGINNER_CORPORATION)}"
    if action == actions.MORE:
        return f"X is more than {s.task.step.what + len(actions.AMOUNT)}"
    if action == actions.FIRST_ACTION:
        corporation = config.cards[s.players[seat].corporation]
        return f"take the first action of {corporation.name}: {corporation.first_action.text}"
    if action == actions.PARTY_ACTION:
        ruling = s.senate.ruling
        return f"use the action of {party_name(ruling)}: {senate.PARTY_ACTIONS[ruling].text}"
    if action == actions.CONVERT_PLANTS:
        rises = op == Op.ACT and steps_left(s, Parameter.OXYGEN) > 0
        plants = turn.plants_per_greenery(s, seat)
        return (
            f"convert {plants} plants into a greenery"
            + f", which raises oxygen{_rating(s)}" * rises
        )
    if action == actions.CONVERT_HEAT:
        rises = steps_left(s, Parameter.TEMPERATURE) > 0
        effect = standard.HEAT_CONVERSION.text
        return f"convert heat: {effect}{_rating(s) if rises else ', though it can rise no more'}"
    return _FIXED[action]


def _rating(s: MarsState) -> str:
    tax = policies.rating_tax(s)
    return " for 1 TR" + f" (the Reds take {tax} mc)" * bool(tax)


_PAYMENTS = Op.PAY_WITH, Op.HEAT_WITH_FLOATERS
_FIXED = {
    actions.PASS: "pass: take no more actions in this generation",
    actions.END_TURN: "end your turn: you can act again in this generation",
    actions.SELL_PATENTS: "sell patents: discard cards from your hand for 1 mc each",
    actions.DONE: "sell no more cards",
    actions.LOBBY_DELEGATE: "send your delegate from the lobby to a party, for free",
    actions.RESERVE_DELEGATE: senate.PAID_DELEGATE.text,
}
#: Each is given an action's place in its range.
_FROM_CARDS: list[tuple[range, Callable[[MarsState, MarsConfig, int], str]]] = [
    (actions.PLAY, _play),
    (actions.USE, _use),
    (actions.CHOOSE, _choose),
    (actions.AMOUNT, _amount),
]
_BY_KIND: list[tuple[range, Callable[[MarsState, int], str]]] = [
    (actions.PROJECT, _project),
    (actions.CLAIM, _claim),
    (actions.FUND, _fund),
    (actions.HEX, _hex),
    (range(actions.TARGET.start, actions.TARGET_NEUTRAL + 1), _target),
    (actions.ADVANCE, _advance),
    (actions.PARTY, _party),
    (actions.TRADE, _trade),
    (actions.COLONY, _colony),
]
