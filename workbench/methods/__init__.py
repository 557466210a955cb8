"""What each method needs and what it shows."""
