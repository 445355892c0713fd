"""What physics computes once for a shape, and shares among the bodies that have it."""
