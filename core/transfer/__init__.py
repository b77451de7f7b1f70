"""Import and export: other tools' memories in, ours out."""
