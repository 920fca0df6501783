"""`textsweep.run`: the workflow on a DataFrame."""
