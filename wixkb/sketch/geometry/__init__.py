"""What the levels share: thinning, texture, and the skeleton with its edges."""
