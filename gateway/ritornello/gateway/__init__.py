"""Clients of the services, the guide that joins them, exports, HTTP and the web page."""
