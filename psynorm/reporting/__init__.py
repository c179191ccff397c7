"""Plots, the HTML report and the look of results in a notebook."""
