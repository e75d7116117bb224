#!/.guest/busybox sh
# shellcheck shell=sh disable=SC2317 # job.sh calls the functions
# The guest's first process. It moves to a root in memory, and there runs job.sh, which the host wrote.
set -eu
PATH=/.guest/bin

halt_guest() {
    sleep 0.3 # the host takes the last of the stream
    reboot -f
}
trap halt_guest EXIT

# On the second serial port, since the stream's own port may be what is missing.
refuse() {
    echo "{\"event\":\"refusal\",\"cause\":\"$1\"}" >/dev/ttyS1
    exit
}

lack() {
    refuse "the kernel $(uname -r) has no $1. Build in VIRTIO_PCI, VIRTIO_CONSOLE, NET_9P_VIRTIO, 9P_FS and \
OVERLAY_FS, or put its modules in lib/modules/$(uname -r) beside the image or under /"
}

leave_initial_root() {
    /.guest/busybox mkdir -p /.guest/bin /new
    /.guest/busybox --install -s /.guest/bin
    while read -r module; do
        insmod "/modules/$module.ko" || true # what matters is checked where it is used
    done </modules/order
    mount -t tmpfs -o mode=755,size=80% root /new
    cp -a /.guest /etc /init /new
    exec switch_root /new /init settled
}

furnish() {
    mkdir -p /proc /sys /dev /run /root /tmp /var/tmp /.guest/scratch
    mount -t proc proc /proc
    mount -t sysfs sysfs /sys
    mount -t devtmpfs dev /dev
    mkdir -p /dev/shm /dev/pts
    mount -t devpts devpts /dev/pts
    chmod 1777 /tmp /var/tmp /dev/shm /.guest/scratch
    ln -s /proc/self/fd /dev/fd
    ln -s fd/0 /dev/stdin
    ln -s fd/1 /dev/stdout
    ln -s fd/2 /dev/stderr
    printf 'root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/nonexistent:/bin/false\n' >/etc/passwd
    printf 'root:x:0:\nnogroup:x:65534:\n' >/etc/group
    printf '127.0.0.1 localhost guest\n::1 localhost\n' >/etc/hosts
    hostname guest
    ip link set lo up
}

find_port() {
    for _ in $(seq 100); do
        for second in /dev/vport*p2; do
            [ -e "$second" ] || continue
            ln -sf "$second" /.guest/skips
            port=${second%2}1
            [ ! -e "$port" ] || return 0
        done
        sleep 0.1
    done
    lack "virtio port"
}

# share TAG FOLDER
share() {
    mkdir -p "$2"
    mount -t 9p -o trans=virtio,version=9p2000.L,ro,msize=512000,cache=loose "$1" "$2" || lack "9p file system"
}

# share_copy TAG FOLDER: what is written there stays in the guest's memory.
share_copy() {
    layers=/.guest/layers/$1
    share "$1" "$layers/lower"
    mkdir -p "$2" "$layers/upper" "$layers/work"
    chmod "$(stat -c %a "$layers/lower")" "$layers/upper"
    mount -t overlay -o "lowerdir=$layers/lower,upperdir=$layers/upper,workdir=$layers/work" overlay "$2" ||
        lack "overlay file system"
}

# scratch_disk FOLDER
scratch_disk() {
    for _ in $(seq 50); do
        [ -b /dev/vda ] || sleep 0.1
    done
    mount -t ext4 /dev/vda "$1" ||
        refuse "the kernel $(uname -r) cannot mount its scratch disk. Build in VIRTIO_BLK and EXT4_FS, put its modules \
in lib/modules/$(uname -r) beside the image, or give --guest-disk 0"
    chmod 1777 "$1"
}

# also_at FOLDER NAME: unless a shared folder already has that name.
also_at() {
    [ -e "$2" ] || [ -L "$2" ] || { mkdir -p "$(dirname "$2")" && ln -s "$1" "$2"; } || true
}

# provide FOLDER: an empty one, unless it is there or lies in a read-only share.
provide() {
    mkdir -p "$1" 2>/dev/null || true
}

# run [NAME=VALUE]... PROGRAM ARGUMENT...
run() {
    env -i "$@" </dev/null >"$port"
}

[ "${1-}" = settled ] || leave_initial_root
furnish
grep -qw 9p /proc/filesystems || lack "9p file system"
find_port
dmesg -n 5 # from here on, only warnings are worth a slow serial port
# shellcheck source=/dev/null
. /.guest/job.sh
