"""How a part differs from train, beyond what a sound split of the same kind would show."""
