"""The quick merge, for cases whose entities are told apart by many attributes."""
