"""Principal components and singular values."""
