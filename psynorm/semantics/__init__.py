"""What a set of sentences is about: counts, TF-IDF, neighbours, clusters and topics."""
