import json
import os

import yaml

SETTINGS = {"RITORNELLO_LANGUAGE_MODEL_URL": "http://host.docker.internal:11434/v1", "RITORNELLO_LANGUAGE_MODEL": "m"}


def test_compose_tells_only_the_alignment_service_and_lets_only_that_out(tool):
    files = ["-f", "docker-compose.yml", "-f", "docker-compose.language-model.yml"]
    variables = os.environ | SETTINGS | {"RITORNELLO_LANGUAGE_MODEL_KEY": "k", "RITORNELLO_API_KEYS": "k" * 32}
    services = json.loads(tool("docker-compose", *files, "config", "--format", "json", env=variables))["services"]
    assert [
        name for name, own in services.items() if "RITORNELLO_LANGUAGE_MODEL_KEY" in own.get("environment", {})
    ] == ["alignment"]
    assert [name for name, own in services.items() if "language-model" in own["networks"]] == ["alignment"]


def test_the_component_takes_its_settings_from_a_secret_and_adds_one_way_out(tool, root, tmp_path):
    base = os.path.relpath(root / "deploy/kubernetes", tmp_path)
    overlay = {"resources": [f"{base}/overlays/cpu"], "components": [f"{base}/components/language-model"]}
    (tmp_path / "kustomization.yaml").write_text(yaml.safe_dump(overlay))
    found = {
        (each["kind"], each["metadata"]["name"]): each
        for each in yaml.safe_load_all(tool("kubectl", "kustomize", tmp_path))
    }
    (container,) = found["Deployment", "alignment"]["spec"]["template"]["spec"]["containers"]
    named = [variable for variable in container["env"] if "LANGUAGE_MODEL" in variable["name"]]
    assert [variable["valueFrom"]["secretKeyRef"]["key"] for variable in named] == ["url", "model", "key"]
    assert found["NetworkPolicy", "language-model"]["spec"]["podSelector"]["matchLabels"] == {
        "app.kubernetes.io/name": "alignment"
    }
