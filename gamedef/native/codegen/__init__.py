"""Writes terms out as LLVM text. Start at `emitter.py`, and at `dispatch.py` for the code of each operator."""
