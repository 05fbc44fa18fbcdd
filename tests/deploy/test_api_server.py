"""A real Kubernetes API server, with no nodes, accepts each overlay."""

import secrets
import ssl

import httpx
import pytest
import trustme
import yaml
from needs import program
from servers import Process, free_port


def operator_definition(kind):
    """Stands in for one of the Prometheus Operator's, so only the name and metadata of such an object are checked."""
    plural, schema = f"{kind.lower()}s", {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.monitoring.coreos.com"},
        "spec": {
            "group": "monitoring.coreos.com",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}],
        },
    }


@pytest.fixture(scope="module")
def etcd(tmp_path_factory):
    port = free_port()
    clients, peers = f"http://127.0.0.1:{port}", f"http://127.0.0.1:{port + 1}"
    urls = [f"--listen-client-urls={clients}", f"--advertise-client-urls={clients}", f"--listen-peer-urls={peers}"]
    with Process(program("etcd"), f"--data-dir={tmp_path_factory.mktemp('etcd')}", *urls) as process:
        process.until(lambda: httpx.get(f"{clients}/health").is_success)
        yield clients


@pytest.fixture(scope="module")
def kubectl(etcd, tool, tmp_path_factory):
    folder, port, token, authority = tmp_path_factory.mktemp("cluster"), free_port(), secrets.token_hex(), trustme.CA()
    url, ca, pair, tokens = f"https://127.0.0.1:{port}", folder / "ca.pem", folder / "pair.pem", folder / "tokens.csv"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pair)
    tokens.write_text(f"{token},tester,1,system:masters\n")
    keys = ["tls-cert-file", "tls-private-key-file", "service-account-key-file", "service-account-signing-key-file"]
    options = dict.fromkeys(keys, pair) | {
        "etcd-servers": etcd,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": port,
        "endpoint-reconciler-type": "none",
        "service-account-issuer": url,
        "service-cluster-ip-range": "10.96.0.0/24",
        "token-auth-file": tokens,
    }
    access = [f"--server={url}", f"--token={token}", f"--certificate-authority={ca}", f"--cache-dir={folder}"]

    def run(*arguments, objects=()):
        return tool("kubectl", *access, "--warnings-as-errors", *arguments, input=yaml.safe_dump_all(objects), env={})

    with Process(program("kube-apiserver"), *(f"--{name}={value}" for name, value in options.items())) as process:
        trust, headers = ssl.create_default_context(cafile=ca), {"authorization": f"Bearer {token}"}
        process.until(lambda: httpx.get(f"{url}/readyz", verify=trust, headers=headers).is_success)
        run("create", "--filename=-", objects=map(operator_definition, ["PodMonitor", "PrometheusRule"]))
        run("wait", "--for=condition=Established", "crd", "--all")
        yield run


def pods_of(deployments):
    for deployment in deployments:
        template = deployment["spec"]["template"]
        metadata = template["metadata"] | {"name": deployment["metadata"]["name"], "namespace": "ritornello"}
        yield {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}


def test_each_overlay_applies_and_its_pods_are_admitted_as_restricted(kubectl, rendered, root):
    overlays = sorted((root / "deploy" / "kubernetes" / "overlays").iterdir())
    assert len(overlays) >= 3
    for overlay in overlays:
        kubectl("apply", "--validate=strict", f"--kustomize={overlay}")
        pods = list(pods_of(rendered(overlay.name, "Deployment")))
        assert kubectl("create", "--dry-run=server", "--filename=-", objects=pods).count("created") == len(pods) >= 4

    unconfined = pods[0] | {"spec": pods[0]["spec"] | {"securityContext": {}}}
    with pytest.raises(AssertionError, match='forbidden: violates PodSecurity "restricted'):
        kubectl("create", "--dry-run=server", "--filename=-", objects=[unconfined])
