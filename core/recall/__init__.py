"""Giving memory back: search, the digest, and all that a hook injects."""
