"""Writes terms out as LLVM text. Start at `emitter.py`, and at `dispatch.py` for the code of each operator.

Throughout, `e` is an `Emitter`, which takes terms, and `b` is its `Builder`, which takes LLVM values.
"""
