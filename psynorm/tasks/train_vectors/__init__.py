"""The command `psynorm train-vectors`."""
