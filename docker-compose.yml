# `docker compose up --wait`, then open http://localhost:8080. See docs/deployment.md.
name: ritornello

x-container: &container
  read_only: true
  tmpfs: ["/tmp:size=256m,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  logging: {driver: local}

# Our images carry their own command, user and health check, and are built here, never pulled.
x-built: &built
  <<: *container
  pull_policy: build

x-build: &build
  context: .
  dockerfile: deploy/images/Dockerfile

x-healthy: &healthy
  condition: service_healthy

services:
  gateway:
    <<: *built
    image: ${REGISTRY:-localhost/ritornello}/gateway:${TAG:-0.2.0}
    build: {<<: *build, target: gateway}
    environment:
      RITORNELLO_ALIGNMENT_ADDRESS: dns:///alignment:50052
      RITORNELLO_SEGMENTATION_ADDRESS: dns:///segmentation:50051
      # No key is asked for, so the ports must stay on loopback.
      RITORNELLO_OPEN: "true"
      RITORNELLO_ALLOWED_HOSTS: localhost
    ports:
      - 127.0.0.1:${HTTP_PORT:-8080}:8080
      - 127.0.0.1:${GRPC_PORT:-8081}:8081
    networks: [published, services]
    depends_on: {alignment: *healthy, segmentation: *healthy}
    mem_limit: 2g

  alignment:
    <<: *built
    image: ${REGISTRY:-localhost/ritornello}/alignment:${TAG:-0.2.0}
    build: {<<: *build, target: alignment}
    environment:
      RITORNELLO_REDIS_URL: redis://redis:6379/0
    networks: [services, cache]
    depends_on: {redis: *healthy}
    mem_limit: 2g

  segmentation:
    <<: *built
    image: ${REGISTRY:-localhost/ritornello}/segmentation:${TAG:-0.2.0}
    build: {<<: *build, target: segmentation}
    environment:
      RITORNELLO_REDIS_URL: redis://redis:6379/0
      RITORNELLO_TORCHSERVE_ADDRESS: dns:///torchserve:7070
    networks: [services, cache, inference]
    depends_on: {redis: *healthy, torchserve: *healthy}
    mem_limit: 4g

  torchserve:
    <<: *built
    image: ${REGISTRY:-localhost/ritornello}/torchserve:${TAG:-0.2.0}
    build: {<<: *build, target: torchserve}
    # Java unpacks a native library there and loads it.
    tmpfs: ["/tmp:size=256m,mode=1777,exec"]
    networks: [inference]
    mem_limit: 2g

  redis:
    <<: *container
    image: redis:7.2.11-bookworm
    user: "999:999"
    command: [redis-server, --maxmemory, 256mb, --maxmemory-policy, allkeys-lru, --save, "", --protected-mode, "no"]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
    networks: [cache]
    mem_limit: 384m

networks:
  published: {}
  services: {internal: true}
  cache: {internal: true}
  inference: {internal: true}
