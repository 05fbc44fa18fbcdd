"""What a running server adds to a service: workers, gRPC, health, logs, metrics and a clean stop."""
