"""Exit with 0 if a gateway or a service is ready."""

import argparse

from ritornello.runtime import settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("server", metavar="ADDRESS", help="such as http://localhost:8080 or grpc://localhost:50051")
    parser.add_argument("--timeout", dest="timeout_seconds", type=float, default=3, metavar="SECONDS")


def run(options: argparse.Namespace) -> None:
    from ritornello.gateway import assembly

    assembly.remote_gateway(settings.load(vars(options))).probe()
    print("ready")
