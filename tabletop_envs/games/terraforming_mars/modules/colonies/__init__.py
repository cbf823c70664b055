"""Colonies."""
