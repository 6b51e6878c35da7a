"""A search for network settings, scored on the CV folds."""
