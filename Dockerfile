# `compiled` builds the sources. `packaged` takes bin/smartfarm, and is the default in the package.
ARG BINARY=compiled

FROM node:22.22.0-bookworm-slim AS node
FROM mambaorg/micromamba:2.3.2 AS micromamba

FROM node AS web
WORKDIR /web
COPY web/package.json web/package-lock.json web/.npmrc ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund
COPY web .
RUN npm run build

FROM rust:1.95.0-bookworm AS compiled
RUN apt-get update \
 && apt-get install -y --no-install-recommends cmake libclang-dev \
 && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY . .
COPY --from=web /web/dist /web
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target,sharing=locked \
    rm -rf target/release/.fingerprint/smartfarm-* \
 && SMARTFARM_WEB_DIST=/web cargo build --workspace --release --locked \
 && install --strip target/release/smartfarm /smartfarm

FROM scratch AS packaged
COPY bin/smartfarm /smartfarm

FROM ${BINARY} AS binary

# Set-up fetches the pinned servers and checks them. With these flags it wants no model, and calls no URL.
FROM node AS servers
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates libgomp1 \
 && rm -rf /var/lib/apt/lists/*
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY --from=binary /smartfarm /usr/local/bin/
RUN smartfarm setup --cache-dir /opt/smartfarm --models small --embed-base-url unused --image-model none --rerank none

FROM debian:12.13-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl libgomp1 libssl3 \
      tesseract-ocr tesseract-ocr-eng tesseract-ocr-kor tesseract-ocr-osd \
      libreoffice-writer-nogui libreoffice-calc-nogui libreoffice-impress-nogui \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --home-dir /var/lib/smartfarm --shell /usr/sbin/nologin smartfarm \
 && install -d -o smartfarm -g smartfarm -m 700 /var/lib/smartfarm /var/cache/smartfarm
COPY --from=servers /opt/smartfarm/servers /opt/smartfarm/servers
COPY --from=binary /smartfarm /usr/local/bin/
# The servers are outside the cache volume, so that a new image brings its own.
RUN ln -s /opt/smartfarm/servers/nats-*/nats-server /opt/smartfarm/servers/redis-*/conda/bin/redis-server /usr/local/bin/ \
 && ln -s /opt/smartfarm/servers/falkordb-*/falkordb.so /usr/local/lib/ \
 && nats-server --version && redis-server --version && test -x /usr/local/lib/falkordb.so
# The key for `smartfarm token` goes below XDG_CACHE_HOME, under the door's address. That is the same
# in every container, so it must not be in the volume that they share.
ENV SMARTFARM_DATA_DIR=/var/lib/smartfarm \
    SMARTFARM_CACHE_DIR=/var/cache/smartfarm \
    SMARTFARM_FALKORDB_MODULE=/usr/local/lib/falkordb.so \
    XDG_CACHE_HOME=/tmp/cache
USER 10001:10001
WORKDIR /var/lib/smartfarm
EXPOSE 8420
ENTRYPOINT ["smartfarm"]
CMD ["up", "--listen", "0.0.0.0:8420"]
