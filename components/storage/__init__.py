"""What the server holds: results that it can rebuild, and uploaded files."""
