"""Is the design sound, and how to mend it: compare, check, suggest, match and make lists."""
