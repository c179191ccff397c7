"""Spans, typography and segmenters: everything that needs only the text."""
