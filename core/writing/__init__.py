"""Deliberate notes and facts, and decisions on them."""
