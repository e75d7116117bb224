# shellcheck shell=sh
# Sourced. Picks the few modules that a guest needs out of a kernel's folder of modules.

# add_module NAME: after those that it depends on. One that has no file may be built in; the guest finds out.
add_module() {
    [ ! -e "$modules_to/$1.ko" ] || return 0
    file=$(printf '%s\n' "$modules_found" | grep -E -m 1 "/$(echo "$1" | sed 's/[-_]/[-_]/g')\\.ko[.a-z]*\$") ||
        return 0
    case $file in
    *.xz) xz -dc "$file" ;;
    *.zst) zstd -qdc "$file" ;;
    *.gz) gzip -dc "$file" ;;
    *) cat "$file" ;;
    esac >"$modules_to/$1.ko"
    for needed in $(LC_ALL=C grep -az '^depends=' "$modules_to/$1.ko" | cut -z -d = -f 2 | tr '\0,-' '  _'); do
        add_module "$needed"
    done
    echo "$1" >>"$modules_to/order"
}

# gather_modules FROM TO: TO/order lists them as they must be loaded. FROM may be empty.
gather_modules() {
    modules_to=$2 modules_found=
    mkdir -p "$2"
    : >"$2/order"
    [ -z "$1" ] || modules_found=$(find "$1/" -name '*.ko' -o -name '*.ko.[xzg]*')
    for wanted in virtio_pci virtio_console 9pnet_virtio 9p overlay; do
        add_module "$wanted"
    done
}

# After gather_modules. ext4 asks for its checksum by name, so it does not list that module.
add_disk_modules() {
    for wanted in virtio_blk crc32c_generic ext4; do
        add_module "$wanted"
    done
}
