"""Recomputes the work in learners’ hand-in files, and reports it as a CSV."""
