"""Tectonica in stored files."""

from tabletop_envs.core.saving import Saving

SAVING = Saving(
    plays_alike=lambda s, own, other: all(player.has_had_a_turn for player in s.players),
    tables_v1=lambda options, _: bytes([options["middle"], options["start"]]),
)
