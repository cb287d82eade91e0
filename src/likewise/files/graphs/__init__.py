"""The files of the solver: instances in, solutions out."""
