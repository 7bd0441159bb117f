"""A running game, for the layers above: its engine, states, moves, secrets and chance."""
