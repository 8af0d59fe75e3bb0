"""What a table or a matrix may mean, and the graph that it then gives."""
