"""Matches, training runs and benchmarks, and the `tabletop` command."""
