"""The tree behind a shape: its nodes, their bounds, and the formulas that a tree gives."""
