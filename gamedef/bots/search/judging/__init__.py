"""Alpha-beta search over a learned evaluation, for games of two sides without chance or secrets."""
