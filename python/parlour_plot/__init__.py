"""Gives `python -m parlour_plot`, which is the parlour-plot command."""
