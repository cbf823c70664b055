"""Terraforming Mars in stored files."""

from tabletop_envs.core.saving import Saving
from tabletop_envs.games.terraforming_mars.saving_v1 import tables_v1

SAVING = Saving(tables_v1=tables_v1)
