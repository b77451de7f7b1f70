"""Memory from outside the project: the person's own, and that of linked repositories."""
