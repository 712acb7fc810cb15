"""Process-wide settings for a process that this package owns. Importing the package never applies them."""

import ctypes
import gc
import os
import platform

from threadpoolctl import threadpool_limits

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # glibc's mallopt parameters


def tune_process() -> None:
    # Idle BLAS and OpenMP threads spin, which stalls a busy machine. The variables are for libraries that load later.
    threadpool_limits(1)
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    gc.freeze()  # a full collection would otherwise visit every imported object, and stall all requests
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        # By default each thread keeps freed memory in an arena of its own, which adds up to gigabytes.
        mallopt(_M_ARENA_MAX, 1)
        # Keep freed arrays in the heap: faulting their pages in again would cost a third of a request.
        mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
        mallopt(_M_TRIM_THRESHOLD, 64 * 2**20)
