"""Hooks note events in the journal, and one worker applies them and does all upkeep."""
