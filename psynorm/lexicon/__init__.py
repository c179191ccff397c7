"""What a word is like out of context: frequency, strokes, pinyin, norms and vectors."""
