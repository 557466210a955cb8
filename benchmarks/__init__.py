"""Speed, measured beside the alternatives in the same run."""
