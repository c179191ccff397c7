"""The command `psynorm prepare-corpus`."""
