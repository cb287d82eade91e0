"""Max-Cut: split a graph's vertices in two so that the edges between the sides weigh most."""
