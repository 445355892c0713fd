"""Files and arrays, to and from shapes."""
