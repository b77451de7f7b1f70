"""Citing code, and finding it again after it has changed."""
