"""Writes terms out as LLVM text."""
