"""The command `psynorm models`."""
