#!/bin/sh
# Runs each deployment file's own validator. docs/deployment.md says where they come from.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

echo "== scripts" && shellcheck ./*.sh offline/*.sh
echo "== image" && dockerfile-utils lint Dockerfile
echo "== compose"
TUYERE_TOKEN=x POSTGRES_PASSWORD=x GRAFANA_PASSWORD=x ${COMPOSE:-docker compose} --file compose.yaml config --quiet
echo "== systemd"
systemd-analyze verify --man=no systemd/tuyere.service
systemd-analyze security --offline=true --threshold=20 systemd/tuyere.service > "$scratch/exposure"
tail -n 1 "$scratch/exposure"
echo "== kubernetes"
kubectl kustomize kubernetes > "$scratch/manifests.yaml"
kubernetes-validate --strict "$scratch/manifests.yaml"
echo "== prometheus"
promtool check config --syntax-only prometheus/prometheus.yml
promtool test rules prometheus/alerts.test.yml
echo "== asyncapi"
node -e '
  const { Parser } = require("@asyncapi/parser");
  new Parser().validate(require("fs").readFileSync("../docs/schemas/asyncapi.json", "utf8")).then((found) => {
    for (const { message, path } of found) console.log(message, path.join("/"));
    process.exitCode = found.some(({ severity }) => severity <= 1) ? 1 : 0;
  });'
echo "All valid."
