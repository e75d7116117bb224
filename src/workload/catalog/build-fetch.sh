#!/bin/sh
# Leaves here the upstream tarball of the newest source package whose name matches $1.
# It asks the machine's own apt sources, with private lists, so it needs no root and changes nothing.
set -eu

command -v apt-get >/dev/null || {
    echo "only apt's source packages can be fetched; download the release tarball, and name it with --source" >&2
    exit 1
}
apt=$PWD/apt
mkdir -p apt/lists/partial apt/cache/archives/partial apt/parts
for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
    [ ! -r "$file" ] ||
        sed -E '/^\s*deb-src\s/d; s/^\s*deb\s/deb-src /; s/^Types:.*/Types: deb-src/I' "$file" >"apt/parts/${file##*/}"
done
# The system's hooks would act on the system's own cache.
cat >apt/conf <<TEXT
Dir::Etc::SourceList "/dev/null";
Dir::Etc::SourceParts "$apt/parts";
Dir::State::Lists "$apt/lists";
Dir::Cache "$apt/cache";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
TEXT

apt-get -c "$apt/conf" -q update || echo "some sources did not answer; trying the others"
# shellcheck disable=SC2016 # apt expands it
package=$(apt-get -c "$apt/conf" indextargets --format '$(FILENAME)' |
    xargs -rd '\n' /usr/lib/apt/apt-helper cat-file | sed -n 's/^Package: //p' | grep -xE "$1" | sort -V | tail -n 1)
[ -n "$package" ] || {
    echo "apt's sources have no source package that matches $1" >&2
    exit 1
}
# A mirror may lack a file that it lists, and still have the other version.
for version in $(apt-cache -c "$apt/conf" showsrc --only-source "$package" | sed -n 's/^Version: //p' | sort -urV); do
    rm -rf apt/download && mkdir apt/download
    ! (cd apt/download && apt-get -c "$apt/conf" -qq source --download-only --tar-only "$package=$version") || {
        find apt/download -name '*.orig.tar.*' ! -name '*.asc' -exec mv {} . \;
        rm -rf apt
        exit
    }
done
echo "no version of $package could be downloaded" >&2
exit 1
