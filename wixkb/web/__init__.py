"""The workbench: a page to draw, teach and ask in, its JSON API, and a SPARQL endpoint."""
