"""Translates the checked program into terms, the compiler's own IR, and simplifies them. It knows nothing of LLVM."""
