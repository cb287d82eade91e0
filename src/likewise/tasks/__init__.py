"""What the commands and the workflow's rules both run: files in, files out."""
