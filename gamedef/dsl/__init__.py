"""Text in; a checked program or diagnostics out."""
