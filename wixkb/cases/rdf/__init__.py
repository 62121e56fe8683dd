"""Terms and facts as RDF, and what the links between terms imply."""
