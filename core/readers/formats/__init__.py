"""From bytes and Python objects to tables and matrices."""
