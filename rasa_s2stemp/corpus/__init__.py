"""Reading an author's files."""
