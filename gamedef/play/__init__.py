"""Games that people and bots play: the match, its saved file, and what players are told about it."""
