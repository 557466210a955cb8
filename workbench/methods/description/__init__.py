"""What columns hold, and how they go together."""
