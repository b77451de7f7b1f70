"""Keeping a memory small and true: tiers, eviction, purge, backups and the schedule."""
