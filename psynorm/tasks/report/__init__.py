"""The command `psynorm report`."""
