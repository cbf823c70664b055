"""Cards, maps and politics, as declarations. Nothing here is compiled."""
