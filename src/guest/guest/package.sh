#!/bin/sh
# package.sh PACKAGE FOLDER: makes FOLDER with vmlinuz, config and modules/, as far as the Debian package has them.
set -eu
package=$1 folder=$2
# shellcheck source-path=SCRIPTDIR source=apt.sh
. "$(dirname "$0")/apt.sh"
# shellcheck source-path=SCRIPTDIR source=modules.sh
. "$(dirname "$0")/modules.sh"

# keep NAME TEST...: the first plain file that passes find's tests. A link could lead out of the package.
keep() {
    name=$1
    shift
    file=$(find root -type f \( "$@" \) | sort | head -n 1)
    [ -z "$file" ] || install -m 644 "$file" "made/$name"
}

PATH=$PATH:${folder%/packages/*}/x86_64/tools # the decompressors that `setup guest` fetched
enter_workshop "$folder"
[ ! -e "$folder" ] || exit 0
dpkg-deb -x "$package" root
mkdir made
keep vmlinuz -path '*/boot/vmlinuz*' -o -path '*/lib/modules/*/vmlinuz*'
keep config -path '*/boot/config-*' -o -path '*/lib/modules/*/config'
if [ -n "$(find root -type f -name '*.ko*' | head -n 1)" ]; then
    gather_modules root made/modules
    add_disk_modules
fi
mv made "$folder"
