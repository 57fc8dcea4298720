# Choose `edge` or `server`, and add any of the other profiles. docs/deployment.md has the steps.
#
# Compose would ask every profile for a `${PASSWORD:?}`, even `edge`, which has none. So each server
# checks for its own password as it starts, and never runs with an empty or a default one.
name: smartfarm

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-check: &check
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 2m

# A name with no value is passed on only if `.env` or the shell sets it.
x-settings: &settings
  SMARTFARM_MODELS:
  SMARTFARM_EMBED_MODEL:
  SMARTFARM_EMBED_BASE_URL:
  SMARTFARM_EMBED_API_KEY:
  SMARTFARM_EMBED_QUERY_PREFIX:
  SMARTFARM_EMBED_PASSAGE_PREFIX:
  SMARTFARM_EMBED_WINDOW:
  SMARTFARM_EMBED_POOLING:
  SMARTFARM_RERANK:
  SMARTFARM_RERANK_MODEL:
  SMARTFARM_IMAGE_MODEL:
  SMARTFARM_SPEECH_MODEL:
  SMARTFARM_VISION_MODEL:
  SMARTFARM_VISION_PROJECTOR:
  SMARTFARM_VISION_BASE_URL:
  SMARTFARM_VISION_API_KEY:
  SMARTFARM_EXTRACT_MODELS:
  SMARTFARM_EXTRACT_API_KEY:
  SMARTFARM_LLM_MODEL:
  SMARTFARM_RATE_LIMIT:
  SMARTFARM_MQTT_RATE_LIMIT:
  SMARTFARM_NATS_RATE_LIMIT:
  SMARTFARM_TLS_NAMES:
  SMARTFARM_PLAIN_TEXT:
  SMARTFARM_METRICS_TOKEN: ${PROMETHEUS_TOKEN:-}
  LLM_BACKEND:
  LLAMA_CTX_SIZE:
  OPENAI_COMPAT_BASE_URL:
  OPENAI_COMPAT_MODEL:
  OPENAI_COMPAT_API_KEY:
  HF_ENDPOINT:
  OTEL_EXPORTER_OTLP_ENDPOINT:
  RUST_LOG:

x-bucket-settings: &bucket-settings
  SMARTFARM_BUCKETS:
  SMARTFARM_BUCKET_INTERVAL:
  AWS_ENDPOINT_URL:
  AWS_REGION:
  AWS_ACCESS_KEY_ID:
  AWS_SECRET_ACCESS_KEY:
  AWS_SESSION_TOKEN:

x-mqtt-settings: &mqtt-settings
  SMARTFARM_MQTT_URL:
  SMARTFARM_MQTT_USERNAME:
  SMARTFARM_MQTT_PASSWORD:
  SMARTFARM_MQTT_CLIENT_ID:
  SMARTFARM_MQTT_FOLLOW:
  SMARTFARM_HERMES_FARM:
  SMARTFARM_TRANSCRIBE_BASE_URL:
  SMARTFARM_TRANSCRIBE_MODEL:
  SMARTFARM_TRANSCRIBE_API_KEY:

x-worker-settings: &worker-settings
  <<: *settings
  # Always named: workers that each fell back to `small` by themselves could disagree.
  SMARTFARM_MODELS: ${SMARTFARM_MODELS:-edge}
  # The first address's user and password serve for all three.
  NATS_URL: nats://smartfarm:${NATS_PASSWORD:-}@nats-1:4222,nats://nats-2:4222,nats://nats-3:4222

x-store-settings: &store-settings
  <<: *worker-settings
  QDRANT_URL: http://qdrant:6334
  QDRANT_API_KEY: ${QDRANT_API_KEY:-}
  FALKORDB_URL: redis://:${FALKORDB_PASSWORD:-}@falkordb:6379

x-smartfarm: &smartfarm
  <<: *service
  # Built by `edge` or `http`.
  image: smartfarm:local
  pull_policy: never
  init: true
  cap_drop: [ALL]
  # Ten seconds for the work in hand, and as many for each of `up`'s two servers.
  stop_grace_period: 40s

x-door-check: &door-check
  <<: *check
  test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:8420/readyz"]
  # The first start fetches models, and a later one may rebuild the indexes.
  start_period: 1h

# It has no name and no host port of its own, so it can be scaled. It waits for the servers by itself.
x-worker: &worker
  <<: *smartfarm
  profiles: [server]
  environment: *worker-settings
  volumes: ["models:/var/cache/smartfarm"]
  mem_limit: 512m
  healthcheck:
    <<: *door-check
    test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:9100/readyz"]

x-nats-settings: &nats-settings
  NATS_PASSWORD: ${NATS_PASSWORD:-}
  GOMEMLIMIT: 800MiB

x-nats: &nats
  <<: *service
  profiles: [server]
  image: nats:2.15.1-alpine
  entrypoint:
    - sh
    - -ec
    - |
      : "$${NATS_PASSWORD:?set it in .env}"
      route="nats://route:$$NATS_PASSWORD"
      export NATS_ROUTES="['$$route@nats-1:6222', '$$route@nats-2:6222', '$$route@nats-3:6222']"
      export NATS_QUOTED_PASSWORD="'$$NATS_PASSWORD'"
      exec nats-server --config /etc/nats/cluster.conf
  mem_limit: 1g
  stop_grace_period: 30s
  healthcheck:
    <<: *check
    test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8222/healthz"]

services:
  # Profile `edge`: everything in one container.
  edge:
    <<: *smartfarm
    profiles: [edge]
    build: .
    command: up --listen 0.0.0.0:8420 --mqtt-listen 0.0.0.0:1883
    environment:
      <<: [*settings, *bucket-settings, *mqtt-settings]
    ports:
      - ${SMARTFARM_BIND:-127.0.0.1}:${SMARTFARM_PORT:-8420}:8420
      - ${SMARTFARM_BIND:-127.0.0.1}:${SMARTFARM_MQTT_PORT:-1883}:1883
    volumes:
      - edge:/var/lib/smartfarm
      - models:/var/cache/smartfarm
    mem_limit: 6g
    healthcheck: *door-check

  # Profile `server`: the bus, the stores, the door and a service for each stage.
  nats-1:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats-1}
    volumes: ["nats-1:/data", &nats-config "./deploy/nats-cluster.conf:/etc/nats/cluster.conf:ro"]
  nats-2:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats-2}
    volumes: ["nats-2:/data", *nats-config]
  nats-3:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats-3}
    volumes: ["nats-3:/data", *nats-config]

  qdrant:
    <<: *service
    profiles: [server]
    image: qdrant/qdrant:v1.18.3
    entrypoint:
      - sh
      - -ec
      - |
        export QDRANT__SERVICE__API_KEY="$${QDRANT_API_KEY:?set it in .env}"
        exec ./entrypoint.sh
    environment:
      QDRANT_API_KEY: ${QDRANT_API_KEY:-}
      QDRANT__SERVICE__GRPC_PORT: "6334"
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]
    mem_limit: 2g
    healthcheck:
      <<: *check
      # The image has neither curl nor wget.
      test:
        - CMD
        - bash
        - -ec
        - |
          exec 3<>/dev/tcp/127.0.0.1/6333
          printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3
          read -r _ status _ <&3
          test "$$status" = 200

  falkordb:
    <<: *service
    profiles: [server]
    image: falkordb/falkordb-server:v4.16.3
    entrypoint:
      - sh
      - -ec
      - |
        export REDIS_ARGS="$$REDIS_ARGS --requirepass $${FALKORDB_PASSWORD:?set it in .env}"
        exec /var/lib/falkordb/bin/run.sh
    environment:
      FALKORDB_PASSWORD: ${FALKORDB_PASSWORD:-}
      REDIS_ARGS: --appendonly yes --appendfsync always --auto-aof-rewrite-min-size 1mb
      # The image's own would stop a query after a second, cut a result at 10,000 rows without a word,
      # and refuse a 26th waiting query. CMD_INFO would keep what a query wrote after that is deleted.
      # A log that mixes queries with effects can damage the graph at a restart.
      FALKORDB_ARGS: >-
        TIMEOUT 0 RESULTSET_SIZE -1 MAX_QUEUED_QUERIES 4294967295
        CMD_INFO no OMP_THREAD_COUNT 1 NODE_CREATION_BUFFER 1024 EFFECTS_THRESHOLD 1000000000000
    volumes: ["falkordb:/var/lib/falkordb/data"]
    mem_limit: 2g
    healthcheck:
      <<: *check
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$FALKORDB_PASSWORD" redis-cli ping | grep -qx PONG']

  http:
    <<: *worker
    build: .
    command: worker http --listen 0.0.0.0:8420
    ports: ["${SMARTFARM_BIND:-127.0.0.1}:${SMARTFARM_PORT:-8420}:8420"]
    mem_limit: 2g
    healthcheck: *door-check

  # It brings `intake` with it. The parser of one file may take 2 GiB.
  partition:
    <<: *worker
    command: worker partition --listen 0.0.0.0:9100
    mem_limit: 4g
  embed:
    <<: *worker
    command: worker embed --listen 0.0.0.0:9100
    mem_limit: 3g
  extract:
    <<: *worker
    command: worker extract --listen 0.0.0.0:9100
  enrich:
    <<: *worker
    command: worker enrich --listen 0.0.0.0:9100
    mem_limit: 3g
  index:
    <<: *worker
    command: worker index --listen 0.0.0.0:9100
    environment: *store-settings
  retrieve:
    <<: *worker
    command: worker retrieve --listen 0.0.0.0:9100
    environment: *store-settings
    mem_limit: 3g
  generate:
    <<: *worker
    command: worker generate --listen 0.0.0.0:9100
    mem_limit: 4g
  measure:
    <<: *worker
    command: worker measure --listen 0.0.0.0:9100
    mem_limit: 1g
  advise:
    <<: *worker
    command: worker advise --listen 0.0.0.0:9100
  notify:
    <<: *worker
    command: worker notify --listen 0.0.0.0:9100

  # Profiles `bucket` and `mqtt`: further doors for `server`. `edge` has both within it.
  bucket:
    <<: *worker
    profiles: [bucket]
    command: worker bucket --listen 0.0.0.0:9100
    environment:
      <<: [*worker-settings, *bucket-settings]
  # Never more than one: two would take the broker's session from each other.
  mqtt:
    <<: *worker
    profiles: [mqtt]
    command: worker mqtt --listen 0.0.0.0:9100
    environment:
      <<: [*worker-settings, *mqtt-settings]

  # Profile `s3`: a server for the bucket. With no keys it would be open to anyone.
  s3:
    <<: *service
    profiles: [s3]
    image: chrislusf/seaweedfs:4.18
    entrypoint:
      - sh
      - -ec
      - |
        : "$${AWS_ACCESS_KEY_ID:?set it in .env}" "$${AWS_SECRET_ACCESS_KEY:?set it in .env}"
        exec /entrypoint.sh server -ip=127.0.0.1 -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
      GOMEMLIMIT: 400MiB
    ports: ["${SMARTFARM_BIND:-127.0.0.1}:8333:8333"]
    volumes: ["s3:/data"]
    mem_limit: 1536m
    stop_grace_period: 40s
    healthcheck:
      <<: *check
      test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:8333/healthz"]

  # Profile `monitoring`.
  prometheus:
    <<: *service
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
      - --storage.tsdb.retention.size=2GB
    secrets:
      - {source: prometheus-token, target: /etc/prometheus/smartfarm.token}
    # It asks for no password, so it stays on loopback.
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./dashboards/alerts.yml:/etc/prometheus/alerts.yml:ro
    mem_limit: 256m
    healthcheck:
      <<: *check
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *service
    profiles: [monitoring]
    image: grafana/grafana:12.3.1
    entrypoint:
      - sh
      - -ec
      - |
        export GF_SECURITY_ADMIN_PASSWORD="$${GRAFANA_PASSWORD:?set it in .env}"
        exec /run.sh
    environment:
      GRAFANA_PASSWORD: ${GRAFANA_PASSWORD:-}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    ports: ["${SMARTFARM_BIND:-127.0.0.1}:3000:3000"]
    volumes:
      - grafana:/var/lib/grafana
      - ./dashboards/grafana:/etc/grafana/provisioning:ro
      - ./dashboards/pipeline.json:/var/lib/grafana/dashboards/pipeline.json:ro
      - ./dashboards/questions.json:/var/lib/grafana/dashboards/questions.json:ro
    mem_limit: 512m
    healthcheck:
      <<: *check
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:3000/api/health"]

secrets:
  prometheus-token:
    environment: PROMETHEUS_TOKEN

volumes:
  edge:
  models:
  nats-1:
  nats-2:
  nats-3:
  qdrant:
  falkordb:
  s3:
  prometheus:
  grafana:
