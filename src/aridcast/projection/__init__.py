"""Scenarios, ensembles and the analyses of their paths."""
