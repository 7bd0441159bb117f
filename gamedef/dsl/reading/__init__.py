"""Reads a definition's files into one merged YAML document, in which each node has its source span."""
