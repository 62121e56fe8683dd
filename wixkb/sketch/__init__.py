"""Ink to cases: the parts of the paper, and edge fragments."""
