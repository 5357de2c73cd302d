# A whole installation on one machine, fed by a simulated furnace. docs/deployment.md has the commands.
name: tuyere

x-tuyere: &tuyere
  image: tuyere:0.1.0
  pull_policy: never
  read_only: true
  init: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["furnace:/var/lib/tuyere"]
  environment:
    TUYERE_BROKERS: kafka:19092
    TUYERE_STORE: postgresql://tuyere@postgres/tuyere
    TUYERE_TOKEN: ${TUYERE_TOKEN:?run deploy/make-secrets.sh}
    PGPASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-secrets.sh}

x-lasting: &lasting
  restart: unless-stopped
  logging: { driver: local } # the default driver never rotates

services:
  kafka:
    <<: *lasting
    image: apache/kafka:4.1.2
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:19092"]
      interval: 20s
      timeout: 20s
      start_period: 60s

  postgres:
    <<: *lasting
    image: postgres:17
    volumes: ["postgres:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: tuyere
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-secrets.sh}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tuyere]
      interval: 5s
      start_period: 60s

  simulator:
    <<: [*tuyere, *lasting]
    build: { context: .., dockerfile: deploy/Dockerfile }
    pull_policy: build
    command: [simulate, --out, sim, --days, "120", --live, "365"]
    depends_on:
      kafka: { condition: service_healthy }
    healthcheck:
      test: [CMD, test, -f, sim/truth/faults.csv] # the last file that it writes
      interval: 5s
      start_period: 120s

  train:
    <<: *tuyere
    entrypoint: [sh, -c]
    command: ["test -f trained || { tuyere train sim/furnace.toml sim/*.csv && touch trained; }"]
    healthcheck: { disable: true }
    depends_on:
      postgres: { condition: service_healthy }
      simulator: { condition: service_healthy }

  daemon:
    <<: [*tuyere, *lasting]
    command: [run, sim/furnace.toml]
    ports: ["127.0.0.1:9410:9410"]
    stop_grace_period: 30s
    depends_on:
      train: { condition: service_completed_successfully }

  prometheus:
    <<: *lasting
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    secrets: [tuyere_token]

  grafana:
    <<: *lasting
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/make-secrets.sh}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/furnace.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"

secrets:
  tuyere_token: { environment: TUYERE_TOKEN }

volumes:
  furnace:
  grafana:
  kafka:
  postgres:
  prometheus:
