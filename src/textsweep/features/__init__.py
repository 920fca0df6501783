"""From text to sparse rows, by the same code in training and in prediction."""
