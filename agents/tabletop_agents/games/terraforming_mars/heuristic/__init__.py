"""Terraforming Mars: price everything in mc, production by the generations that are left."""

from tabletop_agents.games.terraforming_mars.heuristic.choices import choose
from tabletop_agents.games.terraforming_mars.heuristic.prices import Settings
from tabletop_agents.heuristic import Heuristic

HEURISTIC = Heuristic(
    "terraforming_mars_v0",
    choose,
    Settings,
    search={"horizon": 1000, "scale": 8, "margin": 0.7},
    point=4.0,
    card=2.0,
    thrift=0.4,
    margin=0.0,
    attack=0.6,
    urgency=15.0,
    money=1.0,
    steel=1.0,
    titanium=1.0,
    plants=1.0,
    energy=1.0,
    heat=1.2,
    terraforming=1.1,
    greeneries=1.0,
    cities=1.2,
    engine=0.5,
    milestones=1.0,
    awards=1.0,
    politics=1.0,
    colonies=1.0,
)
