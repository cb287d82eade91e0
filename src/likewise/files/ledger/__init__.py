"""The ledger of a split: the part of every row and group that was ever placed."""
