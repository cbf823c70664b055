"""Terraforming Mars's rules, for someone who is about to play."""

RULES_TEXT = """\
In Terraforming Mars, corporations raise the temperature to 8, the oxygen to 14 and the oceans to \
9. Each step gives 1 terraform rating (TR), which is both income and points. The game ends after \
the generation in which all three are reached. Alone, you win by reaching your goal in time.
A generation starts with research: you may buy each card on offer for 3 mc. Then players take \
turns of one or two actions, until all have passed. Last, energy turns into heat, and you gain \
your production and your TR in mc.
An action is one of these: play a card whose needs are met, use a card's action (once in a \
generation), pay for a standard project, sell cards for 1 mc each, convert 8 plants into a \
greenery (which raises the oxygen) or 8 heat into temperature, claim a milestone, or fund an \
award. Steel pays 2 mc on building cards, and titanium 3 on space cards.
A tile gains its hex's bonus, and 2 mc for each ocean next to it. A greenery goes next to a tile \
of yours if it can, and a city never next to a city.
Your score is your TR, 1 for each greenery, 1 for each greenery next to each of your cities, your \
cards' VP, 5 for each milestone, and 5 or 2 for first or second place in a funded award. Only \
three milestones and three awards can be taken.
Prelude: play two prelude cards before the first generation. Venus Next: a fourth track gives TR, \
but need not be finished. Turmoil: an action may send a delegate to a party, free from the lobby \
or for 5 mc. After each generation all lose 1 TR, a global event strikes, and the dominant party \
comes to rule; its leader takes the chair and 1 TR. The chair and each party led score 1.
A move comes in steps: the card, then the payment, then any hex or target. "pass" ends your \
generation, and "end turn" only your turn."""
