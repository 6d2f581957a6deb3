"""Kernels to LLVM IR, through numba. Only the compiling process imports this package."""
