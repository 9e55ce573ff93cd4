import numpy as np
import pytest
import torch
import transformers
from huggingface_hub import constants

from rasa_s2stemp.errors import EncoderError
from rasa_s2stemp.models import base_model, reader
from rasa_s2stemp.models.reader_weights import prepared_weights
from rasa_s2stemp.models.reading import MOST_TOKENS
from training.builtin.graph import write_graph


@pytest.mark.parametrize("family", ["Bert", "MPNet"])
def test_the_graph_gives_the_states_of_the_adapted_model(family, tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 256, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = getattr(transformers, f"{family}Config")(vocab_size=50, initializer_range=0.1, **sizes)
    model = getattr(transformers, f"{family}Model")(config).eval()
    if family == "MPNet":
        model.encoder.relative_attention_bias.weight.data.normal_()
    model.save_pretrained(tmp_path)
    name, up, down = "encoder.layer.1.output.dense", torch.randn(128, 4) / 5, torch.randn(4, 256) / 5
    model.get_submodule(name).weight.data += up @ down
    adapter = {f"{name}.up": up.numpy(), f"{name}.down": down.numpy()}
    write_graph(tmp_path, tmp_path)
    for file, tensor in prepared_weights(base_model.read_weights(tmp_path), adapter):
        tensor.tofile(tmp_path / file)
    session = reader.session(tmp_path / reader.ENCODER)
    for length in (2, 19, MOST_TOKENS):
        ids = torch.randint(2, 50, (length,))
        wanted = (
            torch.cat(model(ids[None], output_hidden_states=True).hidden_states[1:], 2)[0].detach().numpy()
        )
        assert np.abs(session.run(None, {"ids": ids.numpy()})[0] - wanted).mean() < 0.02


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """As on a machine that has yet to prepare the reader."""
    monkeypatch.setattr(reader, "_loaded", {})
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/rasa-s2stemp"


def test_it_is_prepared_once_from_the_users_folder_and_a_damaged_copy_is_not_used(
    cache, tmp_path, monkeypatch
):
    def kinds():
        reader._loaded.clear()
        return reader.load_reader("en").read(["I", "got", "the", "job"]).kinds.tolist()

    folder = base_model.BASE_MODELS["en"].folder()
    monkeypatch.setenv("S2STEMP_READER_EN", str(folder))
    first = kinds()
    monkeypatch.setenv("S2STEMP_READER_EN", str(tmp_path / "gone"))
    assert kinds() == first
    [file] = cache.glob("*/encoder.onnx")
    file.write_text("nonsense")
    with pytest.raises(EncoderError, match=r"gone.*S2STEMP_READER_EN"):
        kinds()


def test_another_model_is_refused(cache, monkeypatch):
    monkeypatch.setenv("S2STEMP_READER_EN", str(base_model.BASE_MODELS["zh"].folder()))
    with pytest.raises(EncoderError, match="holds another model"):
        reader.load_reader("en")
    assert not cache.exists()
