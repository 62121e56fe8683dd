"""Cases and vocabularies as text: .dgr, .vcb, KRF and KIF."""
