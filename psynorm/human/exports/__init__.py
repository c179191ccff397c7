"""Readers of the files that survey services export."""
