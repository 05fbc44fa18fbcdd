"""Where a command's work is done: in this process, or by a running gateway."""

import argparse

from ritornello.cli import terminal
from ritornello.gateway import assembly
from ritornello.gateway.clients import GatewayClient
from ritornello.runtime import calls


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("where to run")
    group.add_argument("--model", metavar="FOLDER", help="use the models that `ritornello train` wrote there")
    group.add_argument("--server", metavar="ADDRESS", help="send the work to a gateway, such as localhost:8080")
    group.add_argument("--api-key", metavar="KEY", help="for that gateway (or set RITORNELLO_API_KEY)")


def connect(options: argparse.Namespace) -> GatewayClient:
    calls.current.set(calls.Call(progress=terminal.show_progress))
    return assembly.connect(options.server, options.api_key, options.model, at_terminal=True)
