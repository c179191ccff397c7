"""The command `psynorm train-classifier`."""
