"""The built-in names. `table.py` lists them all, each with the function that checks a use of it."""
