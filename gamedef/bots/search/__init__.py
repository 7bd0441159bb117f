"""The `mcts` bot's search. `beliefs` turns what a player has seen into worlds, and `runner` searches from them."""
