"""Datasets, tables and models as files."""
