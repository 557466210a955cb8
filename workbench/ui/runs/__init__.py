"""Kept runs: listing, comparing and predicting with them."""
