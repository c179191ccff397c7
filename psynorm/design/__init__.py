"""What a design is, whether it is sound, and how it is dealt into lists."""
