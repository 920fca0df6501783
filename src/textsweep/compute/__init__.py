"""What all fast code stands on: compiled kernels, sparse rows and threads."""
