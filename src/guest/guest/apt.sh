# shellcheck shell=sh
# Sourced. Downloads packages from the system's sources, with lists of its own: no root, and no change to the system.

fail() {
    echo "$*" >&2
    exit 1
}

# enter_workshop FOLDER: an empty folder beside it, which one set-up has at a time.
enter_workshop() {
    mkdir -p "$(dirname "$1")"
    exec 9>"$1.lock"
    flock 9
    workshop=$1.part
    rm -rf "$workshop"
    mkdir "$workshop"
    trap 'rm -rf "$workshop"' EXIT
    cd "$workshop" || exit
}

# apt_open ARCHITECTURE
apt_open() {
    mkdir -p apt/lists/partial apt/cache
    : >apt/status
    cat >apt/config <<END
#clear APT::Architectures;
#clear APT::Update;
APT::Architecture "$1";
APT::Architectures { "$1"; };
Acquire::Languages "none";
END
    # One unreachable source fails it, so its status says little.
    private apt-get -q update || true
}

private() {
    program=$1
    shift
    "$program" -c "$workshop/apt/config" -o "Dir::State::lists=$workshop/apt/lists" \
        -o "Dir::State::status=$workshop/apt/status" -o "Dir::Cache=$workshop/apt/cache" \
        -o Dir::Cache::pkgcache=pkgcache.bin -o "APT::Sandbox::User=$(id -un)" "$@"
}

# apt_unpack PACKAGE...: into ./root
apt_unpack() {
    private apt-get -q download "$@" || fail "cannot download $*; check the network and apt's sources"
    for package in ./*.deb; do
        echo "unpacking $package"
        dpkg-deb -x "$package" root
        rm "$package"
    done
}

# The packages with the shared libraries of Zydis, whose names change with each release.
apt_zydis_libraries() {
    private apt-cache depends libzydis-dev libzycore-dev | sed -n 's/.*Depends: \(libzy[a-z]*[0-9][0-9.t]*\)$/\1/p'
}
