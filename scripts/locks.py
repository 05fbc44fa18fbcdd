"""Pin what each image installs, from the dependency groups of pyproject.toml. Needs uv.

A version that is already pinned stays, unless --upgrade is given.
"""

import argparse
import re
import subprocess
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOCKS = ROOT / "deploy" / "images"


def build_argument(name: str) -> str:
    return re.findall(rf"^ARG {name}=(.+)", (LOCKS / "Dockerfile").read_text(encoding="utf-8"), re.MULTILINE)[0]


def allowed_versions() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    return [line for line in project["dependencies"] + extras["torchserve"] + extras["test"] if "[" not in line]


def lock(image: str, group: str, constraints: list[str], *options: str) -> str:
    path = LOCKS / f"{image}.txt"
    python = re.findall(r"\d+\.\d+", build_argument("BASE"))[0]
    command = ["uv", "pip", "compile", "--quiet", "--group", group, "--constraints", "-", "--output-file", str(path)]
    command += ["--python-version", python, "--python-platform", "x86_64-manylinux_2_36", "--only-binary", ":all:"]
    command += ["--no-annotate", "--custom-compile-command", "python scripts/locks.py", *options]
    subprocess.run(command, input="\n".join(constraints), text=True, cwd=ROOT, check=True)
    return path.read_text(encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--upgrade", action="store_true", help="take the newest versions allowed")
    parser.add_argument("--torch-wheels", default=build_argument("TORCH_WHEELS"), help="a page or folder of CPU builds")
    options = parser.parse_args()
    upgrade, allowed = ["--upgrade"] * options.upgrade, allowed_versions()
    for service in ("gateway", "alignment", "segmentation"):
        lock(service, service, allowed, *upgrade)
    # PyPI's torch is the CUDA build.
    torch = re.findall(r"^torch==.+", lock("torchserve-cuda", "torchserve", allowed, *upgrade), re.MULTILINE)[0]
    lock("torchserve", "torchserve", [*allowed, f"{torch}+cpu"], "--find-links", options.torch_wheels, *upgrade)


if __name__ == "__main__":
    main()
