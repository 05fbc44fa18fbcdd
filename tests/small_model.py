"""A real llama.cpp server, with a model small enough for any machine."""

import contextlib
import json
from pathlib import Path

import gguf
import httpx
from huggingface_hub import hf_hub_download
from needs import program
from safetensors.torch import load_file
from servers import Process, free_port

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


@contextlib.contextmanager
def llama_server(folder, context):
    server, port = program("llama-server"), free_port()
    command = [
        server,
        "--model",
        converted(folder / "model.gguf"),
        "--port",
        port,
        "--ctx-size",
        context,
        "--parallel",
        1,
    ]
    with Process(*command, "--threads", 1).until(lambda: httpx.get(f"http://127.0.0.1:{port}/health").is_success):
        yield f"http://127.0.0.1:{port}/v1"


def converted(path):
    """Its makers publish no GGUF of this size."""
    config, *_, weights = (Path(hf_hub_download(MODEL, name)) for name in FILES)
    shape, writer = json.loads(config.read_bytes()), gguf.GGUFWriter(path, "llama")
    writer.add_context_length(shape["max_position_embeddings"])
    writer.add_embedding_length(shape["hidden_size"])
    writer.add_block_count(shape["num_hidden_layers"])
    writer.add_feed_forward_length(shape["intermediate_size"])
    writer.add_head_count(shape["num_attention_heads"])
    writer.add_head_count_kv(shape["num_key_value_heads"])
    writer.add_rope_freq_base(shape["rope_theta"])
    writer.add_layer_norm_rms_eps(shape["rms_norm_eps"])
    tokenizer = json.loads(config.with_name("tokenizer.json").read_bytes())
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(config.parent, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, shape["num_hidden_layers"])
    for name, tensor in load_file(weights).items():
        values, kind = tensor.float().numpy(), gguf.GGMLQuantizationType.Q8_0 if tensor.ndim > 1 else None
        if "q_proj" in name or "k_proj" in name:  # The two libraries pair a head's dimensions differently.
            half = shape["hidden_size"] // shape["num_attention_heads"] // 2
            values = values.reshape(-1, 2, half, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        writer.add_tensor(
            names.get_name(name, [".weight"]), gguf.quantize(values, kind) if kind else values, raw_dtype=kind
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
