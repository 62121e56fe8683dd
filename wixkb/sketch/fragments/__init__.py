"""A drawing as edge fragments."""
