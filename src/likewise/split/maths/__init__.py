"""The formulas behind H, K and energy distance, and the linear algebra below them."""
