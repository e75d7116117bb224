#!/bin/sh
# boot.sh KERNEL MODULES BUSYBOX QEMU...: packs the initial file system in the working directory, which holds
# job.sh and perhaps a disk, and becomes QEMU.
set -eu
# shellcheck source-path=SCRIPTDIR source=modules.sh
. "$(dirname "$0")/modules.sh"

mkdir -p initial/.guest initial/etc
ln -s "$1" kernel
[ -p skips ] || mkfifo skips # set-up's probe has none
gather_modules "$2" initial/modules
[ ! -e disk ] || add_disk_modules
cp "$3" initial/.guest/busybox
cp job.sh initial/.guest
[ ! -e order.json ] || cp order.json initial/.guest
cp "$(dirname "$0")/init.sh" initial/init
for file in ld.so.cache os-release; do
    [ ! -r "/etc/$file" ] || cp "/etc/$file" initial/etc
done
chmod -R a+rX initial
chmod a+x initial/init initial/.guest/busybox
(cd initial && find . | "$3" cpio -o -H newc -R 0:0) >initrd
shift 3
exec "$@" </dev/null 2>>console.log
