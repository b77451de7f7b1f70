"""Turning requests into records and events, and storing them."""
