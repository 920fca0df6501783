"""Judges models, chooses among them, and says how far the figures can be trusted. Test rows choose nothing."""
