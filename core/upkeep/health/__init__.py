"""Checking, backing up and repairing a store, and the settings and stores around it."""
