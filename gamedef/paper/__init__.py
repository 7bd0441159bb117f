"""A game on paper: its rules, board, cards and pieces in one HTML file. Lengths here are in millimetres."""
