"""Ink to cases. Each of `fragments`, `strokes` and `parts` is one level of description."""
