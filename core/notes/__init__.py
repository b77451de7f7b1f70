"""Deliberate notes and facts, and a person's decisions about them."""
