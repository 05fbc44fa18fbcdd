"""Listening, with an error that names the port."""

import socket

from ritornello.runtime.errors import Code, RitornelloError


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        message = f"cannot listen on port {port} of {host} ({cause}); choose another port"
        raise RitornelloError(message, Code.UNAVAILABLE) from None
