"""Statistics over many games: `study` plays them, `figures` and `comparison` judge them, and the rest show that."""
