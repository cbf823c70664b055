"""The pending decision in words."""

from typing import Any

from tabletop_envs.core import seat_after
from tabletop_envs.games.terraforming_mars.actions import ACTIONS
from tabletop_envs.games.terraforming_mars.config import MarsConfig
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tabletop_envs.games.terraforming_mars.modules.colonies import text as colonies
from tabletop_envs.games.terraforming_mars.rules.questions import FIRST_BRANCH
from tabletop_envs.games.terraforming_mars.rules.research import (
    buying_price,
    card_for_sale,
    money_to_shop,
)
from tabletop_envs.games.terraforming_mars.state import MarsState, is_solo
from tabletop_envs.games.terraforming_mars.terms import (
    NO_CARD,
    Colony,
    Currency,
    Deck,
    Op,
    Party,
    Resource,
    Tile,
    Token,
    word,
)

_QUESTIONS = {
    Op.ACT: "takes an action",
    Op.CHOOSE: "chooses",
    Op.PICK_AMOUNT: "picks X, at most {amount} more",
    Op.CLAIM_LAND: "claims a hex",
    Op.CUT: "names who loses {amount} {resource} production",
    Op.REMOVE: "may name who loses up to {amount} {resource}",
    Op.STEAL: "may name from whom to steal up to {amount} {resource}",
    Op.SEIZE: "names the amount of {resource} to remove",
    Op.LOOT: "names the amount of {resource} to steal",
    Op.HUNT: "may choose a card that loses up to {amount} {token}",
    Op.CULL: "says how many to remove",
    Op.TAKE: "chooses a card that loses one of its {token}",
    Op.ADD: "chooses a card to add {amount} to",
    Op.SPEND_TOKEN: "chooses a card to spend one of its {token} from",
    Op.COPY: "chooses a card whose production to repeat",
    Op.DISCARD: "chooses a card to discard ({amount} to go)",
    Op.SELL: "chooses cards to sell for 1 mc each",
    Op.KEEP: "chooses which of the {deck} on offer to keep ({amount} to go)",
    Op.DRAFT: "picks a card from the pack",
    Op.BUY: "decides whether to buy a card ({amount} to go)",
    Op.BEGINNER: "may take the Beginner Corporation",
    Op.FINAL_GREENERY: "may convert plants a last time",
    Op.PLACE: "places a tile: {tile}",
    Op.PAY_WITH: "owes {amount} mc, and names the amount of {currency} to pay with",
    Op.PLAY_PRELUDE: "plays a prelude",
    Op.PLAY_FROM_HAND: "plays a card from the hand",
    Op.FUND_FREE: "funds an award for free",
    Op.REPEAT_ACTION: "chooses a used action to repeat",
    Op.WORLD_GOVERNMENT: "advances a parameter as the World Government",
    Op.DELEGATE: "chooses the party for {amount} of its delegates",
    Op.RECRUIT: "chooses the party in which to replace a neutral delegate",
    Op.BAN: "chooses the party that loses a delegate",
    Op.BAN_FROM: "names whose delegate leaves {party}",
    Op.REMOVE_OCEAN: "takes an ocean off the map",
    **colonies.QUESTIONS,
}


class _Subject(dict[str, Any]):
    """Names the subject of a question, in whichever way its wording asks for."""

    def __missing__(self, key: str) -> str:
        kinds = {
            "resource": Resource,
            "token": Token,
            "tile": Tile,
            "deck": Deck,
            "party": Party,
            "colony": Colony,
        }
        return word(Currency(self["how"]) if key == "currency" else kinds[key](self["what"]))


def decision(s: MarsState, config: MarsConfig, seat: int) -> list[str]:
    task, step = s.task, s.task.step
    question = _QUESTIONS[step.op].format_map(
        _Subject(amount=task.amount, what=step.what, how=step.how)
    )
    source = "" if task.card == NO_CARD else f"For {CARD_NAMES[task.card]}: "
    second = ", the second of its turn" * (step.op == Op.ACT and s.actions_taken)
    lines = [f"{source}Seat {s.player} {question}{second}."]
    if step.op == Op.CHOOSE:
        for branch in range(step.branches):
            name = ACTIONS.names[FIRST_BRANCH[step.what] + branch]
            lines.append(f"  {name}: {config.effects[step.script + branch].text or 'nothing'}")
    if seat == s.player and step.op == Op.BUY:
        price, money = buying_price(s, seat), money_to_shop(s, seat)
        lines.append(f"  {CARD_NAMES[card_for_sale(s, seat)]}, for {price} of your {money} mc")
    if (
        seat == s.player
        and step.op in (Op.CUT, Op.REMOVE, Op.STEAL, Op.BAN_FROM)
        and not is_solo(s)
    ):
        seats = (f"+{n} is seat {seat_after(s, seat, n)}" for n in range(1, s.num_players))
        lines.append(f"  Targets: {', '.join(seats)}")
    return lines
