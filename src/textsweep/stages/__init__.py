"""One module per rule. Its `run` takes the data set's results folder and the job's settings, and writes files."""
