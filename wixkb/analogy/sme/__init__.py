"""The Structure-Mapping Engine. Prolog gives the verdicts, compiled code searches, and Prolog checks what is shown."""
