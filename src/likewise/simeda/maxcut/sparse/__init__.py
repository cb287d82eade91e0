"""The search on a sparse graph: many annealed cuts, and a smaller graph of where they differ."""
