"""Plumbing that knows nothing of drawings, cases or knowledge bases."""
