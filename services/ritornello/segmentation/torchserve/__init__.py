"""The network on TorchServe: packing it, starting the server, the handler inside it, and the client outside."""
