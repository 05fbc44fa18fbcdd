import numpy as np
import onnx
import pytest
import torch

from ritornello.segmentation import methods
from ritornello.segmentation.networks import likeness, modules
from ritornello.segmentation.networks.serving import SHIPPED, WINDOW, OnnxNetwork, predict
from ritornello.segmentation.song.features import features
from ritornello.segmentation.song.timing import song_of


class Recorded(OnnxNetwork):
    def predict(self, songs):
        self.songs = songs
        return super().predict(songs)


@pytest.mark.parametrize("name", methods.NETWORKS)
def test_a_padded_torch_batch_agrees_with_onnx(name, chart):
    network = Recorded(SHIPPED / name)
    charts = [type(chart)(chart.chords[:count], chart.unit) for count in (1, 37, 96)]
    methods.load(name, network=network).segment(charts)
    songs = network.songs
    padded = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(rows) for rows in songs], batch_first=True)
    with torch.no_grad():
        batch = modules.load_module(SHIPPED / name)(padded, torch.tensor([len(rows) for rows in songs]))
    for together, alone in zip(batch, network.predict(songs), strict=True):
        np.testing.assert_allclose(together[: len(alone)], alone, atol=2e-4)


@pytest.mark.parametrize("graph", sorted(SHIPPED.glob("*/*.onnx")), ids=lambda graph: graph.parent.name)
def test_no_network_crops_by_padding_which_older_runtimes_get_wrong(graph):
    graph = onnx.load(graph).graph
    constants = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    assert all(constants[node.input[1]].min() >= 0 for node in graph.node if node.op_type == "Pad")


def test_the_network_reads_the_columns_that_it_means(chart):
    rows = features(song_of(chart).steps)
    assert rows.shape == (96, likeness.SOUNDING.stop)
    a_minor, before = rows[6], rows[5]
    assert np.flatnonzero(a_minor[likeness.ROOT]).tolist() == [9]
    assert np.flatnonzero(a_minor[likeness.CHROMA]).tolist() == [0, 4, 9]
    assert np.flatnonzero(a_minor[likeness.LEAP]).tolist() == [9]
    assert (a_minor[likeness.THIRDS].tolist(), before[likeness.THIRDS].tolist()) == ([1, 0], [0, 1])
    assert (a_minor[likeness.CHANGES], before[likeness.CHANGES], a_minor[likeness.SILENT]) == (1, 0, 0)
    assert (a_minor[likeness.BAR], a_minor[likeness.LOG_BARS]) == pytest.approx((6, 0), abs=1e-4)
    assert a_minor[likeness.SOUNDING][14:20].tolist() == [5, 5, 6, 6, 7, 7]


@pytest.mark.parametrize("length", [1, WINDOW, WINDOW + 1, 640, 641, 20_000])
def test_windows_give_each_step_once(length):
    class Echo:
        def predict(self, songs):
            assert max(map(len, songs)) <= WINDOW
            return songs

    assert predict(Echo(), [length], lambda _, steps: np.arange(length)[steps])[0].tolist() == list(range(length))
