# `docker compose -f docker-compose.yml -f docker-compose.gpu.yml up --wait`. Needs the NVIDIA Container Toolkit.
services:
  torchserve:
    image: ${REGISTRY:-localhost/ritornello}/torchserve-cuda:${TAG:-0.2.0}
    build:
      target: torchserve-cuda
    environment:
      RITORNELLO_REQUIRE_GPU: "true"
    mem_limit: 6g
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}
