"""Judge a split, whoever made it."""
