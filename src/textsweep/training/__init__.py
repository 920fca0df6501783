"""From features to a model: the search of a grid, blends, the choice of a winner, and its refit."""
