"""From a data set's rows to train, valid and test, and to the folds of cross-validation."""
