"""The default criterion, which makes a test score steady."""
