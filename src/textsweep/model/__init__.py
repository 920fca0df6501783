"""What prediction needs: the model, its file, its decisions and its explanations."""
