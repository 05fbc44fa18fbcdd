"""The same jobs beside the peers, in turns."""

import itertools
import sys
from collections.abc import Iterator, Mapping

import httpx
import numpy as np
from as_seg.autosimilarity_computation import switch_autosimilarity
from as_seg.CBM_algorithm import compute_cbm
from dtw import dtw, symmetric1
from scipy.spatial.distance import cdist
from sentalign import sentalign
from sentence_transformers import SentenceTransformer
from servers import RITORNELLO, serving

from benchmarks.inputs import Inputs, Rows, lab
from benchmarks.interfaces import WORK
from benchmarks.measuring import HEADER, Table, compared, race, run, seconds, settings
from ritornello.alignment import options
from ritornello.alignment.methods import Models
from ritornello.alignment.paper import expressions
from ritornello.alignment.paper.methods import Warping
from ritornello.alignment.service import AlignmentService
from ritornello.alignment.text.words import words
from ritornello.api import File, Ritornello
from ritornello.music.harte import pitches
from ritornello.runtime.cache import Cache, Memory
from ritornello.runtime.settings import Settings
from ritornello.v1.alignment_pb2 import AlignRequest

Movement = list[list[str]]
CELLS = 2**11
VECALIGN_SPAN = 2
"""The most sentences in one of Vecalign's beads: its fastest setting, which encodes each sentence only once."""


class EmbeddingsOnly(Memory):
    """Keeps no whole results, which would leave nothing to time."""

    def write(self, values: Mapping[bytes, bytes]) -> None:
        super().write({key: value for key, value in values.items() if b":alignment:" not in key})


def tables(inputs: Inputs) -> Iterator[Table]:
    rows = itertools.chain(segmenting(inputs), warping(inputs), aligning(inputs), whole_commands(inputs))
    yield Table("Beside the peers", HEADER, rows)


def segmenting(inputs: Inputs) -> Iterator[list[str]]:
    def cbm(song: Rows) -> None:
        chroma = np.full((len(song), 12), 1e-6)
        for row, (_, _, label) in zip(chroma, song, strict=True):
            row[list(chord.notes) if (chord := pitches(label)) else []] = 1
        compute_cbm(switch_autosimilarity(chroma, "cosine"), bands_number=7)

    local, files = Ritornello(), {id(song): File(text=lab(song)) for song in inputs.songs}
    yield compared(
        "Segment a song", "as-seg's CBM", *race([lambda song: local.segment(files[id(song)]), cbm], inputs.songs)
    )
    with serving() as server, httpx.Client(base_url=server.http) as http:

        def post(file: File) -> None:
            http.post("/v1/segment", json={"file": {"text": file.text}}).raise_for_status()

        yield compared("A song over HTTP", "the same in process", *race([post, local.segment], list(files.values())))


def warping(inputs: Inputs) -> Iterator[list[str]]:
    """Both sides start from sentences and end with the path."""
    models, service = Models(Cache()), AlignmentService(Cache(), Settings())
    vectors, listed = models.vectors, frozenset(models.expressions[options.FILTERS[0]])
    warped = Warping("w2dd-pe", vectors, listed, options.ALPHA)

    def units(source: list[str]) -> tuple[np.ndarray, list[np.ndarray]]:
        tokens = list(map(words, source))
        found = [vectors.find(expressions.find(sentence, warped.expressions)) for sentence in tokens]
        spans = expressions.merge([rows.tolist() for rows in found])
        cells = (vectors.cells[vectors.find(word for index in span for word in tokens[index])] for span in spans)
        histograms = np.array([np.bincount(each, minlength=CELLS) + 1e-12 for each in cells])
        return histograms, [vectors.vectors[rows] for rows in found if len(rows)]

    def dense(movement: Movement) -> None:
        for (left, ours), (right, theirs) in itertools.combinations(map(units, movement), 2):
            distances = cdist(left, right, "jensenshannon") ** 2 / np.log(2)
            if ours and theirs:
                closest = np.array([[cdist(a, b, "cosine").min() for b in theirs] for a in ours])
                distances = warped.alpha * distances + (1 - warped.alpha) * closest
            dtw(distances, step_pattern=symmetric1)

    def sparse(movement: Movement) -> None:
        warped.links([list(map(words, source)) for source in movement])

    def whole_call(movement: Movement) -> None:
        service.align(request(movement, "w2dd-pe"))

    peer = "dense histograms, SciPy and dtw-python"
    long = [[inputs.sentences[:300], inputs.sentences[300:600]]]
    for size, movements in [("a movement", inputs.movements), ("300 sentences a side", long)]:
        ours, whole, theirs = race([sparse, whole_call, dense], movements)
        yield compared(f"w2DD+PE, {size}", peer, ours, theirs)
        yield compared("The same with reading, evidence, parts and rows", "the same", whole, theirs)


def aligning(inputs: Inputs) -> Iterator[list[str]]:
    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    cold, warm = (AlignmentService(cache, Settings()) for cache in (Cache(), Cache(EmbeddingsOnly(64 << 20))))
    for movement in inputs.movements:
        warm.align(request(movement))

    def vecalign(movement: Movement) -> None:
        """Each source is encoded once, however many pairs it is in."""
        encoded: dict[tuple[str, ...], np.ndarray] = {}

        def encode(texts: list[str]) -> np.ndarray:
            if (key := tuple(texts)) not in encoded:
                encoded[key] = encoder.encode(texts)
            return encoded[key]

        for left, right in itertools.combinations(movement, 2):
            sentalign(left, right, encode, alignment_max_size=VECALIGN_SPAN)

    rivals = [lambda movement: cold.align(request(movement)), lambda movement: warm.align(request(movement)), vecalign]
    new, cached, theirs = race(rivals, inputs.movements, rounds=1)
    yield compared("Default alignment, new text", "sentence-transformers and Vecalign", new, theirs)
    yield compared("The same, embeddings cached", "the same", cached, theirs)


def whole_commands(inputs: Inputs) -> Iterator[list[str]]:
    with settings(cache_mb="", cache_folder=inputs.folder()):
        first, second = (seconds(run, RITORNELLO, "collect", WORK, *inputs.books) for _ in range(2))
        yield compared("`collect` over all the books, again", "its first time", second, first)
        song = inputs.file(lab(inputs.songs[0]))
        commands = [
            lambda _: run(RITORNELLO, "segment", song),
            lambda _: run(sys.executable, "-c", "import numpy, onnxruntime"),
        ]
        yield compared("`ritornello segment song.lab`", "importing numpy and onnxruntime", *race(commands, [None], 21))


def request(movement: Movement, method: str = "") -> AlignRequest:
    return AlignRequest(
        sources=[File(text="\n".join(each)) for each in movement], method=method, sentence_per_line=True
    )
