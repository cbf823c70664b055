"""Work spread over this machine's cores, or over a Dask cluster.

Either way a task runs in a child process of ours, which can be watched and killed.
"""

from tabletop_experiments.parallel.child import OverTimeError, time_limit
from tabletop_experiments.parallel.children import Call, ChildLostError
from tabletop_experiments.parallel.pool import Pool, check_pool, cores, open_pool

__all__ = [
    "Call",
    "ChildLostError",
    "OverTimeError",
    "Pool",
    "check_pool",
    "cores",
    "open_pool",
    "time_limit",
]
