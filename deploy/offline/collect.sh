#!/bin/sh
# Fills a folder with every wheel that Tuyere needs. Run it on a connected machine with the plant server's
# architecture and Python version, and a C library no newer than the server's.
set -eu
folder=${1:?usage: collect.sh FOLDER}
project=$(cd "$(dirname "$0")/../.." && pwd)

mkdir -p "$folder"
"${PYTHON:-python3}" -m pip wheel --quiet --disable-pip-version-check --wheel-dir "$folder" \
    --constraint "$project/constraints.txt" "$project"
cp "$project/deploy/offline/install.sh" "$project/constraints.txt" "$project/deploy/systemd/tuyere.service" "$folder"
cd "$folder"
sha256sum -- *.whl > SHA256SUMS
echo "Copy $folder to the server, and run its install.sh."
