"""Population-based incremental learning (PBIL), the paper's search on each island."""
