"""What the plans of all runs have in common."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Self

from tabletop_envs import Agent, Setup
from tabletop_envs.formats import integer
from tabletop_envs.runtime import find_game
from tabletop_experiments.entrants import load_agent, sources_of

#: For a field that does not make it another run.
UNSTORED = {"is_stored": False}


@dataclass(frozen=True, kw_only=True)
class GamePlan:
    """All that decides a run's results. It starts with the game, as in `Setup.identity`."""

    game: str
    options: dict[str, Any]
    revision: int
    files: dict[str, str] = field(default_factory=dict)
    #: As `entrants.sources_of` gives them.
    sources: dict[str, str]
    #: Whether the revision was among the options. If not, a run that has begun keeps its own.
    is_revision_given: bool = field(default=False, metadata=UNSTORED)

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> Self:
        """From `as_json`. An option that is newer than the run has its default."""
        defaults = {key: o.default for key, o in find_game(settings["game"]).all_options.items()}
        own = {"options": defaults | settings["options"], "seed": integer(settings["seed"])}
        return cls(**{**settings, **own})

    def as_json(self) -> dict[str, Any]:
        stored = asdict(self)
        return {f.name: stored[f.name] for f in fields(self) if f.metadata != UNSTORED}

    def like(self, stored: Self) -> Self:
        """This plan, with all that a command leaves open as it is in a run that has begun."""
        plan = replace(self.under(stored.revision), sources=stored.sources | self.sources)
        if "tables" in stored.sources:  # all that the first release kept of a user's deck
            plan.sources["tables"] = plan.setup().tables_hash
        return plan

    def under(self, revision: int) -> Self:
        return self if self.is_revision_given else replace(self, revision=revision)

    def setup(self, **options: Any) -> Setup:
        return Setup(self.game, self.options | options, self.revision, self.files)

    def load(self, specs: Iterable[str], setup: Setup) -> list[Agent]:
        """It refuses agents whose files are not those that the run began with."""
        agents = [(spec, load_agent(spec, setup)) for spec in specs]
        found = sources_of(setup, dict(agents))
        if changed := [
            key for key, value in found.items() if self.sources.get(key, value) != value
        ]:
            raise ValueError(f"these differ from what the run began with: {', '.join(changed)}")
        return [agent for _, agent in agents]
