"""Tectonica in stored files."""

from tabletop_envs.core.saving import Saving

SAVING = Saving(tables_v1=lambda options, _: bytes([options["middle"], options["start"]]))
