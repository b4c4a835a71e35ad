"""Draws the natural figures of a Parlour result file. See docs/plots.md."""
