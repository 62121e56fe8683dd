"""A drawing as a reader sees it: loops, strokes, dots and filled shapes."""
