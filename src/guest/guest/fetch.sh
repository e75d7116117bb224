#!/bin/sh
# fetch.sh FOLDER x86_64|i686: makes FOLDER with vmlinuz, config, modules/ and a static busybox.
set -eu
folder=$1 architecture=$2
# shellcheck source-path=SCRIPTDIR source=apt.sh
. "$(dirname "$0")/apt.sh"
# shellcheck source-path=SCRIPTDIR source=modules.sh
. "$(dirname "$0")/modules.sh"

# The versioned packages behind a metapackage; the image and the modules may come apart.
kernel_packages() {
    private apt-cache depends --recurse --important "$1" 2>/dev/null |
        grep -E '^linux-(image|binary|modules)-[0-9]' | grep -v unsigned | sort -u
}

# What unpacks compressed modules, where the system lacks it. dpkg itself needs their libraries.
fetch_tools() {
    mkdir -p made/tools
    for tool in xz:xz-utils zstd:zstd; do
        ! command -v "${tool%:*}" >/dev/null || continue
        apt_unpack "${tool#*:}"
        cp "root/usr/bin/${tool%:*}" made/tools
    done
    PATH=$PATH:$PWD/made/tools
}

from_packages() {
    if [ "$architecture" = i686 ]; then
        apt_open i386
        packages=$(kernel_packages linux-image-686-pae)
        [ -n "$packages" ] || fail "apt's sources offer no linux-image-686-pae; Debian 12 is the last release with it"
    else
        apt_open amd64
        packages=$(kernel_packages linux-image-amd64)
        [ -n "$packages" ] || packages=$(kernel_packages linux-image-generic)
        [ -n "$packages" ] || fail "apt's sources offer no kernel; check the network and apt's sources"
        fetch_tools
    fi
    # shellcheck disable=SC2086 # one word a package
    apt_unpack $packages busybox-static
    image=$(find root -type f -name 'vmlinuz*' | head -n 1)
    config=$(find root -type f \( -path '*/boot/config-*' -o -path '*/lib/modules/*/config' \) | head -n 1)
    modules=$(dirname "$(find root -name modules.builtin | head -n 1)")
    busybox=$(find root -type f -path '*/bin/busybox' | head -n 1)
}

from_this_system() {
    [ "$architecture" = x86_64 ] || fail "the 32-bit guest is made of Debian 12's packages; set it up on Debian 12"
    modules=/lib/modules/$(uname -r)
    image=$modules/vmlinuz config=$modules/config
    [ -r "$image" ] || fail "without apt, the guest's kernel is $image, which cannot be read; install kernel-core"
    busybox=$(PATH=$PATH:/usr/sbin command -v busybox) || fail "install a statically linked busybox"
    ! ldd "$busybox" >/dev/null 2>&1 || fail "$busybox needs shared libraries; install a statically linked one"
}

enter_workshop "$folder"
[ ! -e "$folder/vmlinuz" ] || [ ! -e "$folder/has-disk-modules" ] || exit 0
if command -v apt-get >/dev/null; then from_packages; else from_this_system; fi
gather_modules "$modules" made/modules
add_disk_modules
: >made/has-disk-modules
cp "$image" made/vmlinuz
[ ! -r "$config" ] || cp "$config" made/config
cp "$busybox" made/busybox
rm -rf "$folder"
mv made "$folder"
