import itertools
import json
import re

import pytest

from ritornello.runtime import settings

CPU, GPU = ["docker-compose.yml"], ["docker-compose.yml", "docker-compose.gpu.yml"]


@pytest.fixture(scope="module", params=[CPU, GPU], ids=["cpu", "gpu"])
def compose(request, tool):
    files = [f"--file={name}" for name in request.param]
    return json.loads(tool("docker-compose", *files, "config", "--format=json", env={})) | {"gpu": request.param == GPU}


def test_only_the_gateway_is_published_and_only_on_loopback(compose):
    services = compose["services"].items()
    published = {(name, port.get("host_ip")) for name, service in services for port in service.get("ports", [])}
    assert published == {("gateway", "127.0.0.1")}
    open_networks = {name for name, network in compose["networks"].items() if not network.get("internal")}
    assert [name for name, service in services if open_networks & set(service["networks"])] == ["gateway"]


def test_only_their_callers_share_a_network_with_redis_and_torchserve(compose):
    networks = {name: set(service["networks"]) for name, service in compose["services"].items()}
    near = {(a, b) for a, b in itertools.permutations(networks, 2) if networks[a] & networks[b]}
    assert {caller for caller, called in near if called == "torchserve"} == {"segmentation"}
    assert {caller for caller, called in near if called == "redis"} == {"alignment", "segmentation"}


def test_each_address_is_a_service_that_is_reachable_and_waited_for(compose):
    services = compose["services"]
    calls = [
        (service, called)
        for service in services.values()
        for called in re.findall(r"//+(\w+):", " ".join(service.get("environment", {}).values()))
    ]
    assert len(calls) == 5
    for service, called in calls:
        assert service["depends_on"][called]["condition"] == "service_healthy"
        assert set(service["networks"]) & set(services[called]["networks"])


def test_containers_are_confined_and_their_settings_are_valid(compose, monkeypatch):
    for service in compose["services"].values():
        assert service["read_only"] and service["cap_drop"] == ["ALL"] and service["mem_limit"]
        with monkeypatch.context() as patch:
            for name, value in service.get("environment", {}).items():
                patch.setenv(name, value)
            settings.check_for_serving(settings.load())


def test_the_override_gives_torchserve_its_own_image_and_a_gpu(compose, root):
    torchserve = compose["services"]["torchserve"]
    target = "torchserve-cuda" if compose["gpu"] else "torchserve"
    assert torchserve["build"]["target"] == target and f"/{target}:" in torchserve["image"]
    assert f" AS {target}\n" in (root / torchserve["build"]["dockerfile"]).read_text()
    assert ("nvidia" in str(torchserve.get("deploy"))) == compose["gpu"]
