#!/usr/bin/env bash
# Checks that an edit in place reaches the disk before it takes the old file's name, so that a power cut leaves one of
# the two. Only the system calls show that, so this needs Linux and strace.
set -euo pipefail

mlirbc=$(realpath "${1:?usage: check-durable-edit.sh MLIRBC}")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

echo 'module {}' | "$mlirbc" convert - -o model.mlirbc
strace --follow-forks --quiet=all --trace=fsync,fdatasync,/^rename --output=calls \
    "$mlirbc" strip --locations model.mlirbc -o model.mlirbc
order=$(grep -oE 'sync\(|rename|RENAME_EXCHANGE' calls | head -3 | tr -d '\n')
if [[ $order != 'sync(rename'* || $order == *EXCHANGE* ]]; then
    echo "expected a sync and then a plain rename, but got:" >&2
    cat calls >&2
    exit 1
fi
