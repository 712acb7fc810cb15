"""Sweeps: a forest's error, or its bias and variance, against one setting. Read `plan`, `errors`, `decomposition`."""
