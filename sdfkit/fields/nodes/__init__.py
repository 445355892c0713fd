"""The kinds of node in a shape's tree."""
