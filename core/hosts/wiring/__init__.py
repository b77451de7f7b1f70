"""What `init` writes into a host's files, as edits of their text."""
