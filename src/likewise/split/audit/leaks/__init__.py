"""What makes a test score too good: rows or columns that give the answers away."""
