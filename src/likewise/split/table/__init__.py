"""The one way from a table, in whatever form it is held, to numbers."""
