"""The types and plumbing that every other package builds on."""
