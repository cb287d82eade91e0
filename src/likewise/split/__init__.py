"""Partition a table so that its parts are alike."""
