"""Measures that any task can use: metrics, intervals, calibration, thresholds, and checks for leaks."""
