"""Checks Terraforming Mars against recorded moves: `python -m tests.mars_vectors FOLDER`."""
