"""Finding symbols is MAC/FAC over places: many are proposed, content vectors call a few, the recogniser checks."""
