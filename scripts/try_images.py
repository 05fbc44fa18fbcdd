"""Build the CPU images, run them as docker-compose.yml says, and get a guide through the gateway.

Needs root, the `test` extra, buildah, docker-compose and iproute2, but no Docker engine. The containers share one
network namespace that has no way out. Other options go to `buildah build`.
"""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import httpx
import psutil

ROOT = Path(__file__).resolve().parents[1]
START_SECONDS = 300

Service = dict[str, Any]


def output(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout.strip()


def build(service: Service, options: list[str]) -> None:
    how = service["build"]
    # OCI's format has no place for a health check.
    command = ["buildah", "build", "--format=docker", "-f", how["dockerfile"], "--target", how["target"]]
    subprocess.run([*command, "--tag", service["image"], *options, how["context"]], cwd=ROOT, check=True)


@contextlib.contextmanager
def running(name: str, service: Service, peers: list[str]) -> Iterator[Path]:
    """The container's root folder, once it is healthy. It must write nothing there, and must stop cleanly."""
    image = json.loads(output("buildah", "inspect", "--type=image", service["image"]))["Docker"]["config"]
    user = service.get("user") or image["User"]
    health = (service["healthcheck"]["test"] if "healthcheck" in service else image["Healthcheck"]["Test"])[1:]
    command = [*(image["Entrypoint"] or []), *(service["command"] or image["Cmd"])]
    with contextlib.ExitStack() as stack:
        container = output("buildah", "from", *(f"--add-host={peer}:127.0.0.1" for peer in peers), service["image"])
        stack.callback(output, "buildah", "rm", container)
        root = Path(output("buildah", "mount", container))
        run = ["buildah", "run", "--network=host", f"--user={user}", "--cap-drop=ALL"]
        run += [f"--env={key}={value}" for key, value in service.get("environment", {}).items()]
        run += [f"--volume={stack.enter_context(_tmpfs(mount))}" for mount in service["tmpfs"]]
        process = stack.enter_context(subprocess.Popen([*run, container, *command]))
        stack.callback(process.terminate)
        deadline = time.monotonic() + START_SECONDS
        while (check := subprocess.run([*run, container, *health], capture_output=True, text=True)).returncode:
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{name} did not become healthy: {check.stderr}")
            time.sleep(2)
        yield root
        # buildah would kill its command rather than pass SIGTERM on.
        family = psutil.Process(process.pid).children(recursive=True)
        next(member for member in family if "buildah" not in member.cmdline()[0]).terminate()
        if process.wait(START_SECONDS):
            sys.exit(f"{name} did not stop cleanly")
        if written := output("find", root, "-uid", user.partition(":")[0]):
            sys.exit(f"{name} wrote outside its tmpfs: {written}")


@contextlib.contextmanager
def _tmpfs(mount: str) -> Iterator[str]:
    target, _, options = mount.partition(":")
    with tempfile.TemporaryDirectory() as folder:
        output("mount", "-t", "tmpfs", "-o", f"noexec,nosuid,nodev,{options}", "tmpfs", folder)  # Docker's defaults.
        try:
            yield f"{folder}:{target}"
        finally:
            output("umount", "--lazy", folder)


def get_guide(port: int, example: Path) -> None:
    files = [("sources", (path.name, path.read_bytes())) for path in sorted(example.glob("*.md"))]
    files.append(("chords", ("chords.txt", (example / "chords.txt").read_bytes())))
    with httpx.Client(base_url=f"http://localhost:{port}", timeout=120, trust_env=False) as gateway:
        for page in ("/", "/docs"):
            gateway.get(page).raise_for_status()
        gateway.post("/v1/guide?format=html", files=files).raise_for_status()
        movement = gateway.post("/v1/guide", files=files).raise_for_status().json()["movements"][0]
    sections, links = len(movement["segmentation"]["sections"]), len(movement["alignment"]["links"])
    if not (sections and links):
        sys.exit(f"half of the guide to {example.name} is missing")
    print(f"The guide to {example.name} has {sections} sections and {links} links.")


def run_together(services: dict[str, Service]) -> None:
    output("ip", "link", "set", "lo", "up")
    needs = {name: list(service.get("depends_on", [])) for name, service in services.items()}
    with contextlib.ExitStack() as stack:
        for name in TopologicalSorter(needs).static_order():
            root = stack.enter_context(running(name, services[name], needs[name]))
            print(f"{name} is healthy, and holds {output('du', '-s', '--apparent-size', '-BMB', root).split()[0]}.")
        for example in ("song", "k545"):
            get_guide(services["gateway"]["ports"][0]["target"], ROOT / "examples" / example)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--redis", metavar="IMAGE", help="in place of the one that the Compose file names")
    parser.add_argument("--no-build", action="store_true", help="run the images that were built before")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options, build_options = parser.parse_known_args()
    services = json.loads(output("docker-compose", "config", "--format=json"))["services"]
    services["redis"]["image"] = options.redis or services["redis"]["image"]
    if options.isolated:
        run_together(services)
        return
    for service in services.values():
        if "build" not in service:
            output("buildah", "pull", "--policy=missing", service["image"])
        elif not options.no_build:
            build(service, build_options)
    sys.exit(subprocess.call(["unshare", "--net", "--mount", sys.executable, *sys.argv, "--isolated"]))


if __name__ == "__main__":
    main()
