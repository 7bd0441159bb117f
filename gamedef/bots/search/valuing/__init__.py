"""Learns the value of states in games with chance, secrets or many sides, to cut the search's playouts short."""
