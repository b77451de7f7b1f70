"""The `backstory` command: one module per group of commands."""
