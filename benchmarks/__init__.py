"""Measurements of the grader. They are slow, so CI does not run them."""
