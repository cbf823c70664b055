"""Stored files: what each says about itself, and how older versions are read."""

from tabletop_envs.formats.archives import Arrays, read_archive
from tabletop_envs.formats.envelope import Format, read_json, reading, refusing_damage
from tabletop_envs.formats.exact_json import exact, integer, to_json
from tabletop_envs.formats.files import replacing, require_new
from tabletop_envs.formats.identity import IDENTITY, first_revision
from tabletop_envs.formats.record_json import load as load_record
from tabletop_envs.formats.saved_state import STATE, write_history
from tabletop_envs.formats.toml import read_toml

__all__ = [
    "IDENTITY",
    "STATE",
    "Arrays",
    "Format",
    "exact",
    "first_revision",
    "integer",
    "load_record",
    "read_archive",
    "read_json",
    "read_toml",
    "reading",
    "refusing_damage",
    "replacing",
    "require_new",
    "to_json",
    "write_history",
]
