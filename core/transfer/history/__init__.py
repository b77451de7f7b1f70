"""What a repository's commits explain: reverts, causes and decisions."""
