"""Stimulus records in, result tables out. Start reading at `pipeline`."""
