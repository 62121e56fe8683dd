"""Whole pages: the taught symbols on them, and how those are connected."""
