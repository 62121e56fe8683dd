"""Questions that SWI-Prolog answers from facts, rules and the hierarchy."""
