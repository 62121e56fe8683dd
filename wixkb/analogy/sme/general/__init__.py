"""The general search, for any cases under any rules."""
