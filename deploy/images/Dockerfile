# One target for each image: gateway, alignment, segmentation, torchserve and torchserve-cuda. From the repository root:
#   docker build -f deploy/images/Dockerfile --target gateway -t localhost/ritornello/gateway:0.2.0 .

# Any Debian 12 image with Python 3.11, pip and venv.
ARG BASE=python:3.11.14-slim-bookworm

FROM ${BASE} AS wheel
WORKDIR /source
COPY . .
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel .


# Dependencies come before the package in each image, so that a new release changes only a small last layer.
FROM ${BASE} AS environment
RUN python3 -m venv --without-pip /opt/ritornello && useradd --uid 10001 --home-dir /tmp --no-create-home ritornello
# A container scales by replicas, so the numerical libraries get one thread, whatever cores the host has.
ENV PATH=/opt/ritornello/bin:$PATH \
    PIP_PYTHON=/opt/ritornello/bin/python \
    RITORNELLO_PROCESSES=1 \
    OMP_NUM_THREADS=1 \
    OPENBLAS_NUM_THREADS=1 \
    MALLOC_ARENA_MAX=2 \
    HF_HUB_DISABLE_TELEMETRY=1 \
    HF_HUB_DISABLE_XET=1 \
    RITORNELLO_HOST=0.0.0.0
ENTRYPOINT ["ritornello"]


FROM environment AS gateway
COPY deploy/images/gateway.txt /opt/ritornello/requirements.txt
RUN pip install --no-cache-dir --no-deps -r /opt/ritornello/requirements.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-cache-dir --no-deps /wheel/*.whl \
    && rm -r /opt/ritornello/lib/*/site-packages/ritornello/alignment/models \
        /opt/ritornello/lib/*/site-packages/ritornello/segmentation/models
USER 10001:10001
EXPOSE 8080 8081
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s CMD ["ritornello", "health", "grpc://127.0.0.1:8081"]
CMD ["serve", "gateway"]


FROM environment AS alignment
COPY deploy/images/alignment.txt /opt/ritornello/requirements.txt
RUN pip install --no-cache-dir --no-deps -r /opt/ritornello/requirements.txt
ENV RITORNELLO_ENCODER=/opt/encoder
RUN HF_HOME=/tmp/hub hf download Xenova/all-MiniLM-L6-v2 tokenizer.json onnx/model_quantized.onnx \
        --revision 751bff37182d3f1213fa05d7196b954e230abad9 --local-dir /opt/encoder \
    && rm -rf /tmp/hub /opt/encoder/.cache && chmod -R a+rX /opt/encoder
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-cache-dir --no-deps /wheel/*.whl \
    && rm -r /opt/ritornello/lib/*/site-packages/ritornello/segmentation/models
USER 10001:10001
EXPOSE 50052
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s CMD ["ritornello", "health", "grpc://127.0.0.1:50052"]
CMD ["serve", "alignment"]


FROM environment AS segmentation
COPY deploy/images/segmentation.txt /opt/ritornello/requirements.txt
RUN pip install --no-cache-dir --no-deps -r /opt/ritornello/requirements.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-cache-dir --no-deps /wheel/*.whl \
    && rm -r /opt/ritornello/lib/*/site-packages/ritornello/alignment/models
USER 10001:10001
EXPOSE 50051
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s CMD ["ritornello", "health", "grpc://127.0.0.1:50051"]
CMD ["serve", "segmentation"]


FROM environment AS java
# Debian withdraws a version when it fixes it, so a pinned one would soon stop building.
# hadolint ignore=DL3008
RUN apt-get update && apt-get install --yes --no-install-recommends openjdk-17-jre-headless \
    && apt-get clean && rm -rf /var/lib/apt/lists/*
EXPOSE 7070
HEALTHCHECK --interval=10s --timeout=15s --start-period=120s CMD ["ritornello", "torchserve", "check"]
CMD ["torchserve", "start"]


FROM java AS torchserve
# A page or a mounted folder that has torch's CPU build, which PyPI lacks.
ARG TORCH_WHEELS=https://download.pytorch.org/whl/cpu/torch/
COPY deploy/images/torchserve.txt /opt/ritornello/requirements.txt
RUN pip install --no-cache-dir --no-deps --find-links "$TORCH_WHEELS" -r /opt/ritornello/requirements.txt \
    && rm -rf /opt/ritornello/lib/*/site-packages/torch/include /opt/ritornello/lib/*/site-packages/torch/test
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-cache-dir --no-deps /wheel/*.whl \
    && rm -r /opt/ritornello/lib/*/site-packages/ritornello/alignment/models
USER 10001:10001


# The CUDA libraries come as wheels; the container runtime brings the driver.
FROM java AS torchserve-cuda
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64
COPY deploy/images/torchserve-cuda.txt /opt/ritornello/requirements.txt
RUN pip install --no-cache-dir --no-deps -r /opt/ritornello/requirements.txt \
    && rm -rf /opt/ritornello/lib/*/site-packages/torch/include /opt/ritornello/lib/*/site-packages/torch/test
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-cache-dir --no-deps /wheel/*.whl \
    && rm -r /opt/ritornello/lib/*/site-packages/ritornello/alignment/models
USER 10001:10001
