"""File -> grid of cells -> table under its header -> drafts -> stimuli."""
