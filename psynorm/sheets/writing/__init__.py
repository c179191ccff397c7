"""Result tables -> files, and back."""
