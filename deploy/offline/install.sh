#!/bin/sh
# Installs or upgrades Tuyere from the wheels beside this script, with no network.
set -eu
prefix=${1:-/opt/tuyere}
wheels=$(cd "$(dirname "$0")" && pwd)

(cd "$wheels" && sha256sum --check --quiet SHA256SUMS)
"${PYTHON:-python3}" -m venv "$prefix"
install() { "$prefix/bin/pip" install --quiet --disable-pip-version-check --no-index --find-links "$wheels" "$@"; }
install --constraint "$wheels/constraints.txt" tuyere
install --force-reinstall --no-deps tuyere # a rebuild can keep its version number
"$prefix/bin/tuyere" --version
