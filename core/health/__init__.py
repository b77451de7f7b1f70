"""Doctor and repair, and the settings and stores around a project."""
