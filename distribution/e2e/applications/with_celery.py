"""Tasks, a countdown, a chord and a broadcast, with the server as Celery's broker and result store."""
import os

from celery import Celery, chord
from celery.contrib.testing.worker import start_worker

URL = f"redis://127.0.0.1:{os.environ['PORT']}"
app = Celery("work", broker=f"{URL}/1", backend=f"{URL}/2")


@app.task(name="double")
def double(number: int) -> int:
    return 2 * number


@app.task(name="total")
def total(numbers: list[int]) -> int:
    return sum(numbers)


with start_worker(app, perform_ping_check=False):
    assert double.delay(21).get(timeout=30) == 42
    assert double.apply_async((4,), countdown=0.3, priority=6).get(timeout=30) == 8
    assert chord(double.s(number) for number in range(20))(total.s()).get(timeout=30) == 380
    assert len(app.control.ping(timeout=10, limit=1)) == 1
print("Celery works")
