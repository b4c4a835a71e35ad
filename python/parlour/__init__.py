"""Runs Parlour, and opens and draws its results."""
