"""Hot, warm and cold records, eviction to the archive, and regret."""
