"""What `init` writes for each agent host, and what `uninstall` removes."""
