"""Background jobs, their timelines, and drawing from snapshots."""
