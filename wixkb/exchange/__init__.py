"""A knowledge base's open side: its RDF view, files in and out, and SPARQL."""
