"""Ids, times, files and limits: what every layer uses."""
