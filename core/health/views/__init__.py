"""What the dashboard shows. None of these counts as using a memory."""
