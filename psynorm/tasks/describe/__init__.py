"""The command `psynorm describe`."""
