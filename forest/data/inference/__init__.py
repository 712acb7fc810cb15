"""Inferring what a user has not specified: the target, the axes, and the columns to exclude."""
