"""Trained networks in NumPy, and the files that hold their weights."""
