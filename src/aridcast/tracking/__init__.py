"""The only importer of MLflow: runs, queries, the registry and the pyfunc flavour."""
