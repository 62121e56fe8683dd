"""Learn what drawings mean from a handful of examples, by analogy, and see why."""
