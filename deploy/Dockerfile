# From the project's root: docker build -f deploy/Dockerfile -t tuyere:0.1.0 .
FROM python:3.11-slim-bookworm AS build
ENV UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_TORCH_BACKEND=cpu VIRTUAL_ENV=/opt/tuyere
WORKDIR /source
RUN pip install --no-cache-dir uv==0.14.0 && uv venv /opt/tuyere
# The dependencies are a layer of their own, which a change to the code leaves alone.
COPY pyproject.toml constraints.txt ./
RUN uv pip install --constraint constraints.txt --requirement pyproject.toml
COPY . .
RUN uv pip install --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --no-log-init --create-home --home-dir /var/lib/tuyere tuyere
COPY --from=build /opt/tuyere /opt/tuyere
ENV PATH=/opt/tuyere/bin:$PATH \
    NUMBA_CACHE_DIR=/tmp/numba \
    MPLCONFIGDIR=/tmp/matplotlib \
    TUYERE_LISTEN=0.0.0.0:9410
USER 10001:10001
WORKDIR /var/lib/tuyere
VOLUME /var/lib/tuyere
EXPOSE 9410
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:9410/healthz', timeout=5)"]
ENTRYPOINT ["tuyere"]
CMD ["--help"]
