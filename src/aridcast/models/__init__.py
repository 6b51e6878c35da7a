"""Architectures, baselines, fitted models and their rollout."""
