"""Generated code for observations, masks and batches. It needs llvmlite, so import it only inside `try_native`."""
