"""The commands, as functions. They wire the other packages together and talk through MLflow."""
