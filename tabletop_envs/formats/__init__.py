"""Stored files: what each says about itself, and how older versions are read."""
