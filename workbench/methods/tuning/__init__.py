"""Methods that evaluate and tune other methods."""
