"""Reflection: a model that the person chose reads ended sessions, and its lessons are checked."""
