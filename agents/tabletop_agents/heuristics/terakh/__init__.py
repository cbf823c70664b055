"""Terakh in the hands of its heuristic."""
