"""Keeping a memory true, small and sound: duplicates, tiers, purge and repair."""
