"""Arrows, wires and captions: what the ink between the symbols says."""
