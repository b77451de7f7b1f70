"""Reflection: a model reads each conversation, and its lessons are checked against it."""
