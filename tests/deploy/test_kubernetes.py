"""What the manifests mean. test_api_server.py has whether a cluster accepts them."""

import itertools
import re

import pytest

from ritornello.gateway.roles import PORTS
from ritornello.runtime import settings
from ritornello.runtime.serving.lifecycle import GRACE_SECONDS
from ritornello.segmentation.torchserve.server import PORT as TORCHSERVE_PORT

DNS_SECONDS = 30
AGE_JITTER = 1.1
ARROWS = {
    ("gateway", "alignment", PORTS["alignment"]),
    ("gateway", "segmentation", PORTS["segmentation"]),
    ("alignment", "redis", 6379),
    ("segmentation", "redis", 6379),
    ("segmentation", "torchserve", TORCHSERVE_PORT),
}

pytestmark = pytest.mark.parametrize("overlay", ["cpu", "gpu", "example"])


@pytest.fixture
def named(rendered, overlay):
    return lambda kind: {found["metadata"]["name"]: found["spec"] for found in rendered(overlay, kind)}


@pytest.fixture
def pods(named):
    return {name: deployment["template"] for name, deployment in named("Deployment").items()}


def container(pod):
    (only,) = pod["spec"]["containers"]
    return only


def environment(pod):
    """As the kubelet makes it: `$(NAME)` may refer only to a variable that comes earlier."""
    values = {}
    for variable in container(pod).get("env", []):
        values[variable["name"]] = re.sub(r"\$\((\w+)\)", lambda name: values[name[1]], variable.get("value", "s" * 32))
    return values


def selects(selector, pod):
    labels = pod["metadata"]["labels"]
    expressions = selector.get("matchExpressions", [])
    listed = all(labels.get(expression["key"]) in expression["values"] for expression in expressions)
    return listed and selector.get("matchLabels", {}).items() <= labels.items()


def allowed(policies, pod, direction, peer, port):
    def admits(rule):
        peers = rule.get("from" if direction == "Ingress" else "to")
        listed = not peers or any(selects(one["podSelector"], peer) for one in peers if "podSelector" in one)
        return listed and port in [one["port"] for one in rule.get("ports", [{"port": port}])]

    ruling = [one for one in policies if direction in one["policyTypes"] and selects(one["podSelector"], pod)]
    return not ruling or any(admits(rule) for policy in ruling for rule in policy.get(direction.lower(), []))


def test_policies_allow_only_the_arrows_of_the_architecture(named, pods):
    policies = named("NetworkPolicy").values()
    pods["stranger"] = {"metadata": {"labels": {}}}
    ports = {port for _, _, port in ARROWS} | {8080, 8081, 9090}
    connections = {
        (caller, called, port)
        for caller, called, port in itertools.product(pods, pods, ports)
        if allowed(policies, pods[caller], "Egress", pods[called], port)
        and allowed(policies, pods[called], "Ingress", pods[caller], port)
    }
    assert connections == {arrow for arrow in ARROWS if arrow[1] in pods}
    entries = {
        (name, port)
        for name in pods
        for port in ports
        if allowed(policies, pods[name], "Ingress", pods["stranger"], port)
    }
    assert entries == {("gateway", 8080), ("gateway", 8081)}


def test_each_address_is_a_service_of_the_right_pods_and_headless_for_grpc(named, pods):
    services, found = named("Service"), set()
    for caller, pod in pods.items():
        for called, port in re.findall(r"[/@](\w+):(\d+)", " ".join(environment(pod).values())):
            found.add((caller, called, int(port)))
            service = services[called]
            assert [name for name in pods if selects({"matchLabels": service["selector"]}, pods[name])] == [called]
            assert int(port) == service["ports"][0]["port"] == container(pods[called])["ports"][-1]["containerPort"]
            assert (service.get("clusterIP") == "None") == (called != "redis")
    assert found == {arrow for arrow in ARROWS if arrow[1] in pods}


def test_pods_have_probes_bounds_and_a_read_only_root(pods):
    for server in map(container, pods.values()):
        assert {"startupProbe", "readinessProbe", "livenessProbe"} <= set(server)
        assert all({"cpu", "memory"} <= set(server["resources"][bound]) for bound in ("requests", "limits"))
        assert server["securityContext"]["readOnlyRootFilesystem"]


def test_a_stopping_pod_outlasts_its_address_and_its_calls(named, pods, monkeypatch):
    del pods["redis"]
    assert set(pods) == set(named("HorizontalPodAutoscaler")) == set(named("PodDisruptionBudget"))
    for name, pod in pods.items():
        with monkeypatch.context() as patch:
            for variable, value in environment(pod).items():
                patch.setenv(variable, value)
            settings.check_for_serving(chosen := settings.load())
        serves_on = container(pod)["lifecycle"]["preStop"]["sleep"]["seconds"]
        assert serves_on > DNS_SECONDS + AGE_JITTER * chosen.connection_seconds
        assert pod["spec"]["terminationGracePeriodSeconds"] > serves_on + chosen.drain_seconds + GRACE_SECONDS
        assert named("Deployment")[name]["strategy"]["rollingUpdate"]["maxUnavailable"] == 0


def test_secrets_are_referred_to_and_the_gateway_asks_for_a_key(rendered, overlay, pods):
    assert not rendered(overlay, "Secret")
    variables = {variable["name"]: variable for variable in container(pods["gateway"])["env"]}
    assert "secretKeyRef" in variables["RITORNELLO_API_KEYS"]["valueFrom"] and "RITORNELLO_OPEN" not in variables


def test_only_torchserve_in_the_gpu_overlay_asks_for_a_gpu(overlay, pods):
    asking = [name for name, pod in pods.items() if "nvidia.com/gpu" in container(pod)["resources"]["limits"]]
    assert asking == (["torchserve"] if overlay == "gpu" else [])
    for pod in map(pods.get, asking):
        assert pod["spec"]["nodeSelector"] and pod["spec"]["tolerations"][0]["key"] == "nvidia.com/gpu"
        assert "/torchserve-cuda:" in container(pod)["image"] and environment(pod)["RITORNELLO_REQUIRE_GPU"] == "true"
