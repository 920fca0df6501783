"""Results as people read them: plots, one page, and a few lines for the terminal."""
