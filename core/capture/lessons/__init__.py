"""Lessons: what the work showed. A failure and what cured it, and the way that things are run."""
