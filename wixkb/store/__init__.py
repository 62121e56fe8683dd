"""The SQLite file. It saves and loads values, and never learns or encodes."""
