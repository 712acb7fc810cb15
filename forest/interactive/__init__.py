"""The functions for notebooks and scripts: `load_data`, `plot` and `show`."""
