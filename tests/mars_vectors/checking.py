"""Checks one vector: its legal actions, and a search for the decisions that reach its result."""

from tabletop_envs.games.terraforming_mars.actions import (
    ACTIONS,
    AMOUNT,
    MORE,
    PAY_NONE,
    RESOURCE,
    TARGET,
)
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tabletop_envs.games.terraforming_mars.rules.research import card_for_sale
from tabletop_envs.games.terraforming_mars.rules.scoring import meets_solo_goal
from tabletop_envs.games.terraforming_mars.terms import (
    NO_CARD,
    Currency,
    Op,
    Parameter,
    Phase,
    word,
)
from tests.mars_vectors.comparing import comparable, differences, merged
from tests.mars_vectors.positions import RESOURCES, load_position, read_position, resume

#: Positions that one search may visit. The recorded choices lead it there in a few dozen.
_BUDGET = 3000
_MOVES = {
    "play_card": "play {card}",
    "play_prelude": "play {card}",
    "card_action": "use {card}",
    "standard_project": "project {name}",
    "claim_milestone": "claim {name}",
    "fund_award": "fund {name}",
    "send_delegate": "{from} delegate",
    "trade": "trade with {fee}",
}
_UNITS = dict(zip(("microbe", "floater", "titanium", "steel", "heat"), Currency, strict=True))
#: The choices whose offers must be exactly the recorded ones, and the questions that have none.
_PLACES = {"hex": "hexes", "colony": "colony tiles"}
_WITHOUT_OFFERS = Op.RAISE_TRACK, Op.LOWER_TRACK
_PARTS = {"tr": "rating"}


def faults_of(vector):
    """All that is wrong, as text. It is empty if the vector passes."""
    kind, before = vector["kind"], _with_dealt_cards(vector)
    state = load_position(vector["options"], before)
    if kind == "score":
        return _score_faults(state, vector)
    state = _set_going(state, vector)
    faults = (
        differences(_legal(state, vector), vector["legal"], ".legal") if "legal" in vector else []
    )
    if kind in ("action", "generation_end", "prelude"):
        move = vector["move"]
        name = _MOVES.get(move["type"], move["type"].replace("_", " ")).format_map(move)
        name = name.replace("project Sell Patents", "sell patents")
        if state.player != before["to_act"] or name not in _legal_names(state):
            return [*faults, f"{name!r} is not a legal move of seat {before['to_act']}"]
        state.apply(name)
    return faults + _Search(vector).faults(state)


def _with_dealt_cards(vector):
    """The position, with the cards that the move deals on top of their decks."""
    before, move = dict(vector["before"]), vector.get("move", {})
    seats = range(len(before["players"]))
    order = [(before["first_player"] + position) % len(seats) for position in seats]
    if vector["kind"] == "research":
        before["deck"] = [card for seat in order for card in move["dealt"][seat]] + before.get(
            "deck", []
        )
    if vector["kind"] == "setup":
        decks = {"deck": "cards", "prelude_deck": "preludes", "corporation_deck": "corporations"}
        for deck, cards in decks.items():
            dealt = [
                card for seat in order for card in move["players"][seat].get(f"dealt_{cards}", ())
            ]
            before[deck] = dealt + before.get(deck, [])
    return before


def _set_going(state, vector):
    kind = vector["kind"]
    if kind == "setup":
        for seat, player in enumerate(vector["move"]["players"]):
            state.record.players[seat].is_beginner = "dealt_corporations" not in player
    starts = {
        "setup": [Op.DEAL],
        "research": [Op.RESEARCH_PHASE],
        "prelude": [Op.OPEN_PRELUDES, Op.OPEN_ACTIONS],
        "final_greeneries": [Op.LAST_ROUND],
    }
    if kind in starts:
        return resume(state, *starts[kind])
    return resume(state, Op.ACT, seat=vector["before"]["to_act"])


def _score_faults(state, vector):
    found, expected = {}, {}
    for seat, given in enumerate(vector["score"]):
        expected[seat] = {part: points for part, points in given.items() if part != "by_card"}
        summary = state.summary(seat) | {"total_points": state.scores()[seat]}
        found[seat] = {
            part: summary.get(f"{_PARTS.get(part, part)}_points") for part in expected[seat]
        }
    if "solo_won" in vector:
        found["solo_won"], expected["solo_won"] = meets_solo_goal(state.record), vector["solo_won"]
    return differences(found, expected, ".score")


def _legal_names(state):
    return [state.setup.action_names[action] for action in state.legal_actions()]


def _legal(state, vector):
    names = _legal_names(state)

    def named(verb):
        return [name.removeprefix(f"{verb} ") for name in names if name.startswith(f"{verb} ")]

    legal = {
        "cards": named("play"),
        "card_actions": named("use"),
        "standard_projects": named("project") + ["Sell Patents"] * ("sell patents" in names),
        "conversions": named("convert"),
        "milestones": named("claim"),
        "awards": named("fund"),
    }
    if vector["options"]["turmoil"]:
        legal["turmoil"] = ["delegate"] * any(name.endswith(" delegate") for name in names)
        legal["turmoil"] += ["party_action"] * ("party action" in names)
    if vector["options"].get("colonies"):
        legal["trades"] = named("trade with")
    return legal


class _Search:
    """Depth first, with the recorded answers tried first."""

    def __init__(self, vector):
        self.kind, self.seats = vector["kind"], len(vector["before"]["players"])
        self.expected = comparable(merged(vector["before"], vector["after"]))
        self.places = [choice for choice in vector["choices"] if "offered" in choice]
        self.hints = [
            (choice["seat"], name) for choice in vector["choices"] for name in self._answers(choice)
        ]
        self.bought = {
            card
            for choice in vector["choices"]
            if choice["type"] == "cards" and choice.get("for") != "draft"
            for card in choice["cards"]
        }
        for seat, player in enumerate(vector["move"].get("players", ())):
            self.bought |= {*player.get("cards", ())}
            kept = [player["corporation"], *player.get("preludes", ())]
            self.hints += [(seat, f"choose {card}") for card in kept]
        self.budget, self.first_faults = _BUDGET, []

    def faults(self, state):
        return [] if self._reaches(state, self.hints, self.places) else self.first_faults

    def _reaches(self, state, hints, places):
        self.budget -= 1
        if self._has_ended(state):
            return self._judge(self._faults_at_end(state, places))
        names, seat = _legal_names(state), state.player
        kind = names[0].split()[0]
        if kind in _PLACES and state.record.task.step.op not in _WITHOUT_OFFERS:
            offered = sorted(name.removeprefix(f"{kind} ") for name in names)
            fitting = [c for c in places if (c["seat"], sorted(c["offered"])) == (seat, offered)]
            if not fitting:
                fault = f"seat {seat} is offered the {_PLACES[kind]} {offered}, as it never was"
                return self._judge([fault])
            tries = [(f"{kind} {c[kind]}", [p for p in places if p is not c]) for c in fitting]
        else:
            tries = [(name, places) for name in self._ordered(state, names, hints)]
        for name, places_left in tries:
            if self.budget <= 0:
                return self._judge(["the search was too long"])
            child, hints_left = state.copy(), list(hints)
            child.apply(name)
            if (seat, name) in hints_left:
                hints_left.remove((seat, name))
            if self._reaches(child, hints_left, places_left):
                return True
        return False

    def _judge(self, faults):
        self.first_faults = self.first_faults or faults
        return not faults

    def _has_ended(self, state):
        s = state.record
        if state.is_over or self.kind == "final_greeneries":
            return state.is_over
        if self.kind == "generation_end" and s.phase in (Phase.RESEARCH, Phase.FINAL_GREENERIES):
            return True
        return s.task.step.op == Op.ACT or (s.task.step.op, s.task.card) == (
            Op.PLAY_PRELUDE,
            NO_CARD,
        )

    def _faults_at_end(self, state, places):
        found = read_position(state)
        if self.kind == "generation_end" and found["phase"] == "over":
            found["phase"] = "final_greeneries"
        unasked = [f"{c['offered']} were not offered" for c in places if c["offered"][1:]]
        return differences(comparable(found), self.expected) + unasked

    def _ordered(self, state, names, hints):
        s = state.record
        wanted = [name for seat, name in hints if seat == state.player]
        if s.task.step.op == Op.BUY:
            wanted = ["buy" if CARD_NAMES[card_for_sale(s, s.player)] in self.bought else "decline"]
        wanted += ["done", "pass"]
        return sorted(names, key=lambda name: wanted.index(name) if name in wanted else len(wanted))

    def _answers(self, choice):
        """The names of the actions that could stand for a recorded choice."""
        names = [
            f"{verb} {c}" for c in choice.get("cards", ()) for verb in ("choose", "play", "use")
        ]
        match choice:
            case {"type": "payment", "pay": paid}:
                units = {_UNITS[k]: n for k, n in paid.items() if k != "mc"}
                names += [ACTIONS.names[PAY_NONE[c] + units.get(c, 0)] for c in Currency]
            case {"type": "heat_payment", "pay": paid}:
                names += [ACTIONS.names[PAY_NONE[Currency.FLOATERS] + paid.get("floater", 0)]]
            case {"type": "colony", "colony": colony}:
                names += [f"colony {colony}"]
            case {"type": "amount", "amount": 0}:
                names += ["decline"]
            case {"type": "hex"}:
                names += ["convert plants"]
            case {"type": "branch", "index": index}:
                names += [f"option {index + 1}"]
            case {"type": "may", "accept": accepts}:
                names += ["accept" if accepts else "decline"]
            case {"type": "resource", "resource": resource}:
                names += [ACTIONS.names[RESOURCE[RESOURCES.index(resource)]]]
            case {"type": "resources", "gain": gains}:
                names += [
                    ACTIONS.names[RESOURCE[RESOURCES.index(r)]]
                    for r in gains
                    for _ in range(gains[r])
                ]
            case {"type": "parameter", "parameter": parameter}:
                names += [
                    f"advance {n}" for n in map(word, Parameter) if n.lower().startswith(parameter)
                ]
            case {"type": "party", "party": party}:
                names += [f"party {party}"]
            case {"type": "award", "name": award}:
                names += [f"fund {award}"]
            case {"type": "player"} if "target" not in choice:
                names += ["decline"]
        if "card" in choice:
            names += [f"choose {choice['card']}"]
        if choice.get("target") == "neutral":
            names += ["target neutral"]
        elif "target" in choice:
            names += [ACTIONS.names[TARGET[(choice["target"] - choice["seat"]) % self.seats]]]
        if choice.get("amount"):
            times, rest = divmod(choice["amount"] - 1, len(AMOUNT))
            names += [ACTIONS.names[MORE]] * times + [f"amount {rest + 1}"]
        return names
