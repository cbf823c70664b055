"""How an agent plays Terraforming Mars against itself. See docs/champion.md."""

import argparse
from statistics import fmean

import numpy as np

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_MODULES, CATALOG, PROJECTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--free", nargs="+", default=[], metavar="CARD", help="these cost nothing")
    given = parser.parse_args()
    changes = {name: {"cost": 0} for name in given.free}
    batch = te.make_batch("terraforming_mars_v0", given.games, auto_reset=False, changes=changes)
    agent, step = make_agent(given.agent, batch.setup), batch.reset(given.seed)
    taken, actions = np.zeros(batch.setup.num_actions), np.zeros(given.games, np.int64)
    while len(running := np.flatnonzero(~(step.terminated | step.truncated))):
        actions[running] = agent.act_batch(batch.turns(step, running))
        np.add.at(taken, actions[running], 1)
        step = batch.step(actions)
    per_game = dict(zip(batch.setup.action_names, taken / given.games, strict=True))
    generations = [batch.get_state(game).summary(0)["generations"] for game in range(given.games)]
    print(f"generations: {fmean(generations):.1f}")
    print(f"the winner's points: {batch.scores().max(axis=1).mean():.1f}")
    for verb in ("play", "use", "project"):
        total = sum(count for name, count in per_game.items() if name.startswith(f"{verb} "))
        print(f"{verb}, for each player: {total / 2:.1f}")
    modules = batch.setup.config.tables.variant.modules
    print("\ncard,plays in 100 games,actions in 100 games")
    for card in (CATALOG[n] for n in PROJECTS if modules[CARD_MODULES[n]]):
        plays = per_game[f"play {card.name}"]
        uses = f"{100 * per_game[f'use {card.name}']:.1f}" if card.action else ""
        print(f'"{card.name}",{100 * plays:.1f},{uses}')


if __name__ == "__main__":
    main()
