"""Models that predict from the nearest rows."""
