"""Which marks on a page make up each drawing."""
