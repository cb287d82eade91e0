"""Rows that vouch for each other, and so must stay in one part: copies, subjects and sequences."""
