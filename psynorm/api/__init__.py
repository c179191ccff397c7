"""The public functions: each reads files, calls the layers below, and returns tables."""
