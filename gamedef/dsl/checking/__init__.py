"""Checks a document's names, types and bounds, and builds its program. Start at `checker.py`."""
