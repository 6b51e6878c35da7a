"""Transforms, windows, folds and future weather."""
