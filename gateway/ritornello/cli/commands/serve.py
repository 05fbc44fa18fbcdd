"""Run the gateway, the web page and both services as one server, or one of them alone.

Everything else is set through environment variables: see docs/settings.md.
"""

import argparse

from ritornello.runtime import settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("role", nargs="?", default="all", choices=["all", "gateway", "segmentation", "alignment"])
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, help="for HTTP (default: 8080), or for a lone service's gRPC")
    parser.add_argument("--grpc-port", type=int, help="the gateway's gRPC port (default: the next after --port)")
    parser.add_argument("--model", dest="models", metavar="FOLDER", help="use the models that `train` wrote there")


def run(options: argparse.Namespace) -> None:
    from ritornello.gateway import roles

    roles.serve(options.role, settings.load(vars(options)))
