"""Terra's rules, for someone who is about to play."""

RULES_TEXT = """\
Terra is a guessing game over six cards. The most points win.
A card has a topic and three questions: where it is on the world map, and two that are answered on \
the bars for years, lengths or numbers.
In turn, put one of your markers on a free area of the map or a free space of one of the card's \
two bars, or pass. Your first marker on a card is compulsory, and a pass is final for the card.
When all have passed, a marker on a correct area or space gives 7 points, and one next to it 3. \
Those markers come back to you. Any other goes to the pool, from which you take one back after \
each card, or enough to hold 3. You own 5.
You may be given a private belief about each answer. The lower its noise, the nearer it tends to \
lie to the truth."""
