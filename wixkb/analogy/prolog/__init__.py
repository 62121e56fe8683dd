"""The line to SWI-Prolog: its worker, rule sets, and their verdicts."""
