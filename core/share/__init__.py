"""Memory beyond one store: files that git carries to a team, and personal and linked memory."""
