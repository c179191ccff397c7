"""The command `psynorm responses`."""
