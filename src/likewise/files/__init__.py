"""Users' tables and graphs on disk."""
