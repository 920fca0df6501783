"""textsweep beside its peers, in one run. docs/benchmarks.md has the figures and the method."""
