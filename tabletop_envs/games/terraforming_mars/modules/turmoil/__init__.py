"""Turmoil."""
