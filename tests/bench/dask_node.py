"""A Dask scheduler or worker on 127.0.0.1 only, with no dashboard: `dask_node.py [SCHEDULER]`.

Prints its address once it is up, and ends when its standard input does.
"""

import asyncio
import os
import sys

from distributed import Scheduler, Worker


async def serve(scheduler=None):
    local = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    async with Worker(scheduler, nthreads=1, **local) if scheduler else Scheduler(**local) as node:
        print(node.address, flush=True)
        await asyncio.to_thread(sys.stdin.read)
        os._exit(0)


asyncio.run(serve(*sys.argv[1:]))
