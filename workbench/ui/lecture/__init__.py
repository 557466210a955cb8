"""For a lecture: guided demos, and presentation mode."""
