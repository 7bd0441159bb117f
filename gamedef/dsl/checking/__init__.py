"""A document in; a typed program out."""
