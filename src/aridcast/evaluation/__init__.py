"""Scores of predictions against observations."""
