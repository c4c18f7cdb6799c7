#!/usr/bin/env bash
# Installs the toolchains that `npm run test:stacks` runs. It needs Debian's apt and micromamba.
set -euo pipefail

debian=(
  ruby ruby-rspec ruby-minitest rake bundler rubocop
  default-jdk-headless maven junit4 libsurefire-java libmaven-compiler-plugin-java libmaven-resources-plugin-java
  php-cli php-xml phpunit
  cmake make gcc libc6-dev python3-pytest
)
conda=(deno bun dotnet-sdk gradle just go-task uv ruff golangci-lint)

if ! dpkg-query --status "${debian[@]}" >/dev/null 2>&1; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${debian[@]}" >/dev/null
fi

for name in "${conda[@]}"; do
  [ -d "$HOME/.cache/pawl/$name/conda-meta" ] || micromamba create -y -q -p "$HOME/.cache/pawl/$name" -c conda-forge "$name"
done
