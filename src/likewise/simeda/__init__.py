"""Solve a family of alike instances together, one island each."""
