"""The formulas that turn a ray or a pixel into a colour."""
