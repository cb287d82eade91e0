"""The workflow's report."""
