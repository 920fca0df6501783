"""From users' files to rows, and from rows to train, valid and test."""
