# shellcheck shell=bash
# What the scripts share: packages, builds, and the project's root.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(gcc libc6-dev meson ninja-build pkg-config libfuse3-dev fuse3 libglib2.0-dev
    libyaml-dev zlib1g-dev libyajl-dev libcsv-dev libzip-dev nettle-dev scdoc)

# Debian's own Python, which has Debian's modules, whatever else comes first in PATH.
export PYTHON=/usr/bin/python3
export PYTHONDONTWRITEBYTECODE=1

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]] ||
        dpkg-query -W -f '${db:Status-Status} ${Provides},\n' | grep -E "^installed.* $1[ ,]" >/dev/null
}

# Installs those of the named packages that are missing.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu; assuming that you have the likes of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the package lists as they are." >&2
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Shows a command's output only if it fails.
quietly() {
    local output
    if ! output=$("$@" 2>&1); then
        printf '%s\n' "$output" >&2
        return 1
    fi
}

# build NAME TARGET [MESON OPTION...] builds in build/NAME.
build() {
    local directory=$root/build/$1 target=$2
    shift 2
    [[ -f $directory/build.ninja ]] || quietly meson setup "$@" "$directory" "$root"
    quietly ninja -C "$directory" "$target"
}

build_release() {
    need_packages "${build_packages[@]}"
    build release all
}

need_lint_packages() {
    need_packages "${build_packages[@]}" clang clang-format clang-tidy shellcheck mypy git
}

# What the tests run: gcc's build under ASan and UBSan, and clang's under TSan and libFuzzer.
build_for_tests() {
    need_lint_packages
    need_packages libclang-rt-dev python3-pytest python3-pytest-xdist \
        vim neovim emacs-nox nano micro tmux ed libglib2.0-bin gawk perl patch moreutils rsync \
        bindfs hfsutils macutils librsvg2-bin bsdutils mount util-linux dpkg-dev man-db zsh \
        tworld tworld-data freedoom dsda-doom acl fuse-zip fusefat dosfstools e2fsprogs \
        jq gnumeric miller tiled entr python3-pil procps
    local strict=(-Dwerror=true -Doptimization=1 -Db_lundef=false)
    build release all
    CC=gcc build asan checks "${strict[@]}" -Db_sanitize=address,undefined
    CC=clang build tsan savefs "${strict[@]}" -Db_sanitize=thread
    CC=clang build fuzz fuzzers "${strict[@]}" -Db_sanitize=address,undefined \
        -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp'
}

# Runs pytest outside /tmp, where vim and emacs would make no backups. Keeps the files of a failure.
pytest_as() {
    local user=$1 scratch as=()
    shift
    [[ $user == self ]] || as=(sudo '--preserve-env=SAVEFS_SOAK,SAVEFS_SEED,PYTHONDONTWRITEBYTECODE')
    scratch=$("${as[@]}" mktemp -d /var/tmp/savefs-tests.XXXXXX)
    # Status 5 means that no test was selected.
    (cd "$root/tests" && "${as[@]}" "$PYTHON" -m pytest -q --basetemp "$scratch" "$@") ||
        (($? == 5)) || return 1
    "${as[@]}" rm -rf "$scratch"
}

# The tests in tests/root need other users and disks of their own, and so run with sudo.
run_pytest() {
    if ((EUID == 0)); then
        pytest_as self "$@"
        return
    fi
    local status=0
    pytest_as self -m 'not root' "$@" || status=1
    pytest_as root -m root "$@" || status=1
    return "$status"
}
