"""The versions of the release, and of what it writes."""

__version__ = "0.2.0"

FORMAT_VERSION = 2
"""Of knowledge base files and of exports."""
