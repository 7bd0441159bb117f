"""Conditions and effects in; syntax trees out."""
