"""Pilots: cheap models that predict held-out rows, and so tell how hard each row is."""
