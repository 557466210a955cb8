"""What the user has open, without Qt."""
