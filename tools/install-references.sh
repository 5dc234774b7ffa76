#!/usr/bin/env bash
# Installs the reference tools and the Python checkers, and prints the folder to put on PATH:
#
#     PATH="$(tools/install-references.sh):$PATH"
#
# It needs Debian 12 or a system with the same package names. What is there already is left alone.
set -euo pipefail

home=${MLIRBC_REFERENCES:-${XDG_CACHE_HOME:-$HOME/.cache}/mlirbc-references}
# libmlir-19-dev is left out, because it cannot be installed beside libmlir-22-dev.
debian=(mlir-22-tools libmlir-22-dev llvm-22 mlir-19-tools mlir-16-tools python3-venv strace time)
python=(iree-base-compiler==3.14.0 jax==0.10.2 jaxlib==0.10.2 mypy ruff)
conda=(17.0.6 20.1.8 21.1.8)
# Builds that cannot share a Python with those above, each as NAME:REQUIREMENT. tools/builds.py runs them.
builds=(
    iree-3.0:iree-base-compiler==3.0.0 iree-3.4:iree-base-compiler==3.4.0 iree-3.6:iree-base-compiler==3.6.0
    iree-3.8:iree-base-compiler==3.8.0 iree-3.11:iree-base-compiler==3.11.0 iree-3.13:iree-base-compiler==3.13.0
    jax-0.4:jaxlib==0.4.38 jax-0.6:jaxlib==0.6.2 jax-0.8:jaxlib==0.8.3
    torch-mlir-2026.10:torch-mlir==20261001
)

install() {
    mkdir -p "$home/bin"
    if ! dpkg --status "${debian[@]}" >/dev/null 2>&1; then
        local as_root=()
        [ "$(id -u)" = 0 ] || as_root=(sudo)
        "${as_root[@]}" apt-get update --quiet
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet "${debian[@]}"
    fi

    [ -x "$home/python/bin/pip" ] || python3 -m venv "$home/python"
    "$home/python/bin/pip" install --quiet --disable-pip-version-check "${python[@]}"
    # The programs themselves: their Python launchers take longer to start than they take to run.
    ln -sf "$home"/python/lib/python*/site-packages/iree/compiler/_mlir_libs/iree-{opt,compile} "$home/bin"
    ln -sf "$home"/python/bin/{mypy,ruff} "$home/bin"
    # A link would not find the packages, and the scripts in tools/ need jax.
    printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$home/python/bin/python3" >"$home/bin/python3"
    chmod +x "$home/bin/python3"

    for build in "${builds[@]}"; do
        local folder="$home/builds/${build%%:*}"
        [ -d "$folder" ] || "$home/python/bin/pip" install --quiet --disable-pip-version-check --no-deps --no-compile \
            --target "$folder" "${build#*:}"
    done
    ln -sf "$home/builds/torch-mlir-2026.10/torch_mlir/_mlir_libs/torch-mlir-opt" "$home/bin"

    for release in "${conda[@]}"; do
        local prefix="$home/mlir-${release%%.*}"
        [ -x "$prefix/bin/mlir-opt" ] ||
            micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "mlir=$release"
        ln -sf "$prefix/bin/mlir-opt" "$home/bin/mlir-opt-${release%%.*}"
    done
}

install >&2
echo "$home/bin"
