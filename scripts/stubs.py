"""Generate the stubs of the .proto files: `stubs.py [NAME...]`, or `stubs.py --check` to fail when they are stale."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1] / "proto"
PACKAGE = Path("ritornello/v1")


def protoc(*arguments: str) -> None:
    plugins = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT}", *arguments]
    subprocess.run(command, check=True, env=os.environ | {"PATH": plugins})


def generate(protos: list[Path], into: Path) -> None:
    for proto in protos:
        outputs = [f"--python_out={into}", f"--mypy_out=quiet:{into}"]
        if "\nservice " in proto.read_text(encoding="utf-8"):
            outputs += [f"--grpc_python_out={into}", f"--mypy_grpc_out=quiet:{into}"]
        protoc(*outputs, str(proto))
    comments = f"--descriptor_set_out={into / PACKAGE / 'comments_pb2.binpb'}"
    protoc(comments, "--include_source_info", "--include_imports", str(ROOT / PACKAGE / "gateway.proto"))


def stubs(root: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in (root / PACKAGE).glob("*_pb2*")}


def main(arguments: list[str]) -> None:
    protos = sorted((ROOT / PACKAGE).glob("*.proto"))
    if arguments != ["--check"]:
        generate([proto for proto in protos if proto.stem in arguments or not arguments], ROOT)
        return
    with tempfile.TemporaryDirectory() as folder:
        generate(protos, Path(folder))
        if stale := {name for name, _ in stubs(ROOT).items() ^ stubs(Path(folder)).items()}:
            sys.exit(f"Stale stubs: {', '.join(sorted(stale))}. Run scripts/stubs.py.")


if __name__ == "__main__":
    main(sys.argv[1:])
