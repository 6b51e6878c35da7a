"""The compiled trainer, and the fits that make up a study."""
