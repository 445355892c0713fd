"""The formula language: types, the expression graph, tracing, and graph-to-graph transforms."""
