"""Tools for whoever writes a definition: rule examples, trial games and files to start from."""
