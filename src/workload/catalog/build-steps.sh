#!/bin/sh
# The steps that the timed builds share. The source tree stays in $INPUTS/src; objects go to ./b.
set -eu

die() {
    echo "$*" >&2
    exit 1
}

# Makefiles split paths at spaces, and expand much else.
check_path() {
    case $PWD in
    *[!A-Za-z0-9_./+-]*) die "make cannot work in '$PWD'; $1 a path of letters, digits and _ . / + -" ;;
    esac
}

# unpack FILE: FILE, within the tree, shows that the tarball is the right program's.
unpack() {
    check_path "set XDG_CACHE_HOME to"
    mkdir src b
    echo "unpacking ${SOURCE##*/}"
    tar -xf "$SOURCE" -C src --strip-components=1 --no-same-owner
    test -e "src/$1" || die "${SOURCE##*/} has no $1, so it is not this workload's source; name another with --source"
}

# Copies the configured folder, which names its own path in these files.
restore() {
    check_path "give --scratch"
    rm -rf b
    cp -a "$INPUTS/b" b
    # shellcheck disable=SC2016 # the inner shell expands them
    grep -rlIZF "$INPUTS/b" b | xargs -0r sh -euc '
        for file; do
            sed "s|$INPUTS/b|$PWD/b|g" "$file" >edited
            touch -r "$file" edited
            chmod --reference="$file" edited
            mv edited "$file"
        done' sh
}

# compile PATTERN ARG...: prints a count of the lines of make that match, as its commands run to megabytes.
compile() {
    pattern=$1
    shift
    rm -f made
    { make -C b -j"${jobs:-$CPUS}" "$@" && : >made; } |
        grep --line-buffered -aoE -e "$pattern" | grep --line-buffered -n '' || :
    test -f made || die "make failed"
}

# shellcheck disable=SC2086,SC2154 # a parameter that lists files
remove() (
    cd b && rm -f $products
)

# shellcheck disable=SC2154
check() {
    cd b
    for product in $products; do
        test -s "$product" || die "make ended well, yet did not build $product"
    done
}

"$@"
