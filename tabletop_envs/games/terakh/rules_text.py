"""Terakh's rules, for someone who is about to play."""

RULES_TEXT = """\
Terakh is a skirmish on triangular tiles. The last Elder standing wins, or at the round limit the \
one with the most hit points. Tiles that share an edge are adjacent, and so are all portals.
Set-up: place six Inkas, give one of them your Orb, which makes it an Idol, and place your Elder.
Each round you draw a card, and have 5 mana for your turn. For 1 mana, move an Inka or the Elder \
one tile, flip an Inka between Guard and Ready, or let an Inka acquire an Orb on its tile. For 2, \
attack an adjacent unit, revive an Inka on a portal, or rotate your Elder's panel. Cards are free, \
but one with a rune needs a unit of yours on that rune. An Idol has only its own actions, which \
need Mods and mana. Holding another clan's Orb lets you command that clan's Inkas.
In combat each side rolls a d8, and the attack must be higher. A Ready Inka has +1 in attack, and \
one on Guard +1 in defence. An Elder has -2 in attack and +2 in defence. An Idol has +1 for each \
A-mod in attack, and for each D-mod in defence. The sides answer with cards until both pass.
A beaten Elder loses a hit point; any other unit leaves the board, and drops its Orb. An Inka or \
Elder that wins advances to the vacant tile. Each won attack may give one of your Idols a Mod.
The Hydra attacks several neighbours, the Ranger at distance 2, and the Sorceress on her whole \
panel. The Shade moves past units and borrows other Orbs' actions, the Guardian adds Shield to a \
defence once a turn, and the Keeper draws, shoves and heals.
When Terakh Crisis is drawn, every Elder loses a hit point.
A move comes in steps: "move A3" or "attack with A3" picks the unit, and then "A7" picks the \
tile."""
