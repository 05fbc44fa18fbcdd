"""Prometheus metrics."""

from collections.abc import Iterator

from prometheus_client import REGISTRY, Counter, Gauge, Histogram, Metric
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from ritornello.runtime import cache

CALLS = Counter("ritornello_calls", "Calls ended, by outcome.", ["transport", "operation", "code"])
SECONDS = Histogram(
    "ritornello_call_seconds",
    "Time to answer.",
    ["transport", "operation"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60),
)
BATCH_SIZE = Histogram("ritornello_batch_size", "Items in a batch.", ["operation"], buckets=(1, 4, 16, 64, 256, 1000))
ADMITTED = Gauge("ritornello_calls_admitted", "Calls running or queued.")
READY = Gauge("ritornello_ready", "Whether the last real prediction worked.", ["part"])


class CacheCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        about = "Cache lookups, by the store that answered."
        family = CounterMetricFamily("ritornello_cache_lookups", about, labels=["kind", "result"])
        for labels, count in list(cache.LOOKUPS.items()):
            family.add_metric(labels, count)
        yield family


REGISTRY.register(CacheCollector())


def observe_batch(operation: str, request: object) -> None:
    if items := getattr(request, "requests", None):
        BATCH_SIZE.labels(operation).observe(len(items))
