"""Work spread over this machine's cores, or over a Dask cluster.

Either way a task runs in a worker process, which can be watched and killed.
"""

from tabletop_experiments.parallel.clock import OverTimeError, time_limit
from tabletop_experiments.parallel.pool import Pool, check_pool, cores, open_pool
from tabletop_experiments.parallel.workers import Call, ChildLostError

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
