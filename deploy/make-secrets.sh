#!/bin/sh
# Writes random passwords for compose.yaml to the .env beside it. It never replaces one: PostgreSQL keeps its first.
set -eu
file=$(dirname "$0")/.env

if [ ! -e "$file" ]; then
    umask 077
    secrets=$(
        for name in TUYERE_TOKEN POSTGRES_PASSWORD GRAFANA_PASSWORD; do
            secret=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
            echo "$name=${secret:?no random bytes}"
        done
    )
    echo "$secrets" > "$file"
fi
echo "The console's token and Grafana's admin password are in $file."
