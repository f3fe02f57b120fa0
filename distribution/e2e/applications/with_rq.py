"""A result, a dependency and a failure, through RQ's forking worker."""
import os

from redis import Redis
from rq import Queue, Worker

connection = Redis("127.0.0.1", int(os.environ["PORT"]), db=3)
queue = Queue(connection=connection)

first = queue.enqueue("math.factorial", 10)
second = queue.enqueue("math.sqrt", 16, depends_on=first)
failing = queue.enqueue("math.sqrt", -1)
Worker([queue], connection=connection).work(burst=True, logging_level="CRITICAL")

assert (first.result, second.result) == (3628800, 4)
assert queue.failed_job_registry.get_job_ids() == [failing.id]
print("RQ works")
