"""Ready means that a real prediction has just worked."""

import logging
import threading
import time
from collections.abc import Callable, Mapping

from ritornello.runtime import calls
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.serving import metrics

WHEN_READY, WHEN_NOT, TIMEOUT = 2.0, 0.5, 5.0
READY = "ready"

log = logging.getLogger(__name__)


class Readiness:
    def __init__(self, probes: Mapping[str, Callable[[], object]]) -> None:
        self.states = dict.fromkeys(probes, "starting")
        self.on_change: list[Callable[[], None]] = []
        self._probes = probes
        self._draining = threading.Event()
        self._lock = threading.Lock()

    @property
    def ready(self) -> bool:
        return all(state == READY for state in self.states.values())

    def start(self) -> None:
        for part in self._probes:
            threading.Thread(target=self._watch, args=[part], name=f"probe-{part}", daemon=True).start()

    def drain(self) -> None:
        self._draining.set()
        for part in self._probes:
            self._set(part, "draining")

    def _watch(self, part: str) -> None:
        while not self._draining.is_set():
            self._set(part, self._probe(part))
            self._draining.wait(WHEN_READY if self.states[part] == READY else WHEN_NOT)

    def _probe(self, part: str) -> str:
        calls.current.set(calls.Call("probe", time.monotonic() + TIMEOUT))
        try:
            self._probes[part]()
        except RitornelloError as error:
            return str(error)
        except Exception:
            log.exception("fault")
            return "an internal fault"
        return READY

    def _set(self, part: str, state: str) -> None:
        with self._lock:
            if self.states[part] in (state, "draining"):
                return
            self.states[part] = state
            metrics.READY.labels(part).set(state == READY)
            log.info("readiness", extra={"fields": {"part": part, "state": state}})
            for notify in self.on_change:
                notify()
