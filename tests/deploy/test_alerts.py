"""The alert rules, in a real Prometheus that scrapes a real gateway."""

import re
import socket

import httpx
import pytest
import yaml
from needs import program
from servers import Process, Server, eventually, free_port


@pytest.fixture
def nobody():
    """An address that this test holds, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def test_alerts_use_real_metrics_and_fire_when_the_services_are_down(root, tmp_path, nobody):
    prometheus, port, metrics = program("prometheus"), free_port(), free_port()
    rules = yaml.safe_load((root / "deploy/kubernetes/components/metrics/alerts.yaml").read_text())["spec"]
    scrape = {"job_name": "gateway", "static_configs": [{"targets": [f"127.0.0.1:{metrics}"]}]}
    often = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rules))
    config = tmp_path / "prometheus.yaml"
    config.write_text(yaml.safe_dump({"global": often, "rule_files": ["rules.yaml"], "scrape_configs": [scrape]}))
    options = [f"--config.file={config}", f"--storage.tsdb.path={tmp_path}", f"--web.listen-address=127.0.0.1:{port}"]

    def ask(path):
        response = httpx.get(f"http://127.0.0.1:{port}/api/v1/{path}")
        return response.json()["data"] if response.is_success else {}

    def raised():
        assert httpx.post(f"{gateway.http}/v1/segment", json={"chords": [{"label": "C"}]}).status_code == 503
        return {alert["labels"]["alertname"] for alert in ask("alerts").get("alerts", [])}

    with (
        Server("gateway", alignment_address=nobody, segmentation_address=nobody, metrics_port=metrics) as gateway,
        Process(prometheus, *options) as process,
    ):
        process.until(lambda: ask("rules"))
        eventually(lambda: raised() == {"RitornelloServiceDown", "RitornelloCallsFail"}, seconds=60)
        assert {rule["health"] for rule in ask("rules")["groups"][0]["rules"]} == {"ok"}
        assert set(re.findall(r"ritornello_\w+", str(rules))) <= set(ask("label/__name__/values"))
