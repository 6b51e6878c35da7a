"""Policies applied to scores: pure functions."""
