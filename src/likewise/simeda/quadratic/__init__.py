"""QUBO and Ising models, solved as cuts of a graph with one more vertex."""
