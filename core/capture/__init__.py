"""What is kept from conversations: candidates, episodes and the session note."""
