"""Fuzz one parser with coverage guidance: `fuzz.py TARGET --seconds N [SEED_FOLDER...]`. Needs atheris.

A finding is an exception other than RitornelloError, a broken invariant or a slow input. The run goes on after one,
keeps the first input of each kind, and fails at the end.
"""

import argparse
import contextlib
import os
import random
import re
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import NoReturn

import atheris

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from fuzz_targets import TARGETS, Target, run, seeds  # noqa: E402

SLOW_SECONDS = 3
LONGEST = 4_000
STRETCHED = (2_500, 10_000, 150_000)
LINE = re.compile(rb".*\n")
WORD = re.compile(rb"-?\d+(?:\.\d+)?|[\w\x80-\xff-]+|\s+|.", re.S)
VALUE = re.compile(rb'(?<=>)[^<>\n]+(?=<)|(?<==")[^"]*|(?<=": )(?:"[^"]*"|[-\w.]+)')
ODD = [
    *b"0 -1 0.001 1e-9 5e-324 0.5 99 1000 49999 999999999 1e300 -1e300 nan inf null [] {}".split(),
    *(text.encode() for text in ["", "9" * 40, "²", "٣", "①", "½", "İ", "ſ", "K", "ß", "\u2028", "\f", "\0", "𝄌"]),
]


class Slow(BaseException):
    pass


class Session:
    def __init__(self, target: Target, seconds: float, seeds: list[bytes], findings: Path) -> None:
        self._target, self._seeds, self._findings = target, seeds, findings
        self._deadline = time.process_time() + seconds
        self._executions = 0
        self._seen: set[tuple[object, ...]] = set()

    def execute(self, data: bytes) -> None:
        self._executions += 1
        try:
            signal.setitimer(signal.ITIMER_PROF, SLOW_SECONDS)
            run(self._target, data)
            signal.setitimer(signal.ITIMER_PROF, 0)
        except BaseException as fault:  # A panic in a Rust library is no Exception.
            signal.setitimer(signal.ITIMER_PROF, 0)
            self._report(fault, data)
        if time.process_time() > self._deadline:
            cost = f"{self._executions:,} executions, {time.process_time():.0f} CPU-seconds"
            print(f"{cost}, {len(self._seen)} findings", flush=True)
            os._exit(bool(self._seen))  # libFuzzer never hands control back.

    def _report(self, fault: BaseException, data: bytes) -> None:
        ours = [frame for frame in traceback.extract_tb(fault.__traceback__) if frame.filename != __file__]
        ours = [frame for frame in ours if "site-packages" not in frame.filename]
        if (kind := (type(fault), *((frame.filename, frame.lineno) for frame in ours[-1:]))) not in self._seen:
            self._seen.add(kind)
            (path := self._findings / f"finding-{len(self._seen)}").write_bytes(data)
            print(path, "".join(traceback.format_exception(fault, limit=-5))[:3000], sep="\n", flush=True)

    def mutate(self, data: bytes, size: int, seed: int) -> bytes:
        """Changes to bytes seldom leave XML or JSON well formed, so most swap a whole line, value or word."""
        chance = random.Random(seed)
        pattern = chance.choice([None, None, LINE, VALUE, WORD, WORD])
        if not pattern or not (places := [found.span() for found in pattern.finditer(data)]):
            return atheris.Mutate(data, size)
        start, end = chance.choice(places)
        others = pattern.findall(chance.choice(self._seeds))
        new = chance.choice(others if others and chance.random() < 0.7 else ODD)
        return (data[:start] + new + data[chance.choice([start, end, end]) :])[:size]

    def stretch(self) -> NoReturn:
        """Repeat a part or two of a seed many times over, and go on to a great length if the time grows too fast."""
        while True:
            words = random.choice([WORD, WORD, LINE]).findall(random.choice(self._seeds) + b"\n")
            places = random.choices(range(len(words)), k=random.choice([1, 2]))
            parts = {at: b"".join(words[at : at + random.choice([1, 1, 2, 3, 5])]) for at in places}
            costs: list[float] = []
            for size in STRETCHED:
                start = time.process_time()
                runs = {at: part * (size // len(part)) for at, part in parts.items()}
                self.execute(b"".join(runs.get(at, b"") + word for at, word in enumerate(words)))
                costs.append(time.process_time() - start)
                if costs[-1] < max(0.01, 7 * sum(costs[-2:-1])):
                    break


def too_slow(*_: object) -> NoReturn:
    raise Slow(f"over {SLOW_SECONDS} CPU-seconds")


def modules_outside(packages: str) -> list[str]:
    """atheris can leave out single modules, but can include only whole top-level packages."""
    paths = [path.relative_to(top) for top in (ROOT / "services", ROOT / "gateway") for path in top.rglob("*.py")]
    names = [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths]
    return [name for name in names if not name.startswith(tuple(f"ritornello.{each}" for each in packages.split()))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folders", nargs="*", type=Path, metavar="SEED_FOLDER")
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time")
    parser.add_argument("--stretch", action="store_true", help="try long repetitive inputs instead, with no guidance")
    options = parser.parse_intermixed_args()
    target, work = TARGETS[options.target], Path(tempfile.mkdtemp(prefix=f"fuzz-{options.target}-"))
    files = [path for folder in options.folders for path in folder.iterdir() if path.is_file()]
    inputs = list(filter(None, [*seeds(options.target), *(path.read_bytes()[:LONGEST] for path in files)]))
    (corpus := work / "corpus").mkdir()
    session = Session(target, options.seconds, inputs, work)
    signal.signal(signal.SIGPROF, too_slow)
    with atheris.instrument_imports(["ritornello"], modules_outside("" if options.stretch else target.packages)):
        for number, seed in enumerate(inputs):
            (corpus / f"seed-{number}").write_bytes(seed)
            with contextlib.suppress(Exception):
                run(target, seed)  # Imports are slow, and no fault of an input.
        if options.stretch:
            session.stretch()
        flags = [f"-max_len={max(LONGEST, *map(len, inputs))}", "-len_control=50", f"-artifact_prefix={work}/"]
        atheris.Setup([sys.argv[0], str(corpus), *flags], session.execute, custom_mutator=session.mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
