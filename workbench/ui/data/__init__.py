"""Looking at the table, changing it, and drawing it."""
