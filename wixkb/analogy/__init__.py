"""Structure mapping, retrieval and generalisation for any relational case. Nothing here knows of pictures."""
