"""Erasing a text from every file of ours, and saying where it remains."""
