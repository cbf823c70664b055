"""Trained networks that need no torch, and the files that hold their weights."""
