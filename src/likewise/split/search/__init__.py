"""The constraints on a partition, a random start within them, and the tabu search."""
