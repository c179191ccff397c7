"""From raw text to a segmented corpus, and from a corpus to models."""
