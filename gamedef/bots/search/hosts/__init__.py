"""Where the kernel runs: as machine code, translated once per process, or where that cannot run, as plain Python."""
