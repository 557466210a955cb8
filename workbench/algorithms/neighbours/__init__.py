"""Finding the nearest rows, and predicting from them."""
