"""The search on a dense graph: tabu search from crossed elite cuts."""
