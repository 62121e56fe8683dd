"""The knowledge base file, its RDF view, SPARQL, import and export."""
