"""Data to learn from: synthetic data sets, built-in tables and users' files."""
