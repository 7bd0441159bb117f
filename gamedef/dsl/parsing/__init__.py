"""Parses the text of conditions and effects into syntax trees."""
