#!/bin/sh
# Answers one question about a kernel, and prints nothing where it cannot tell.
#   identify.sh config IMAGE PAYLOAD    where its configuration is, that text's hash, and the text
#   identify.sh packaged CONFIG         the same for the configuration in its package
#   identify.sh banners IMAGE PAYLOAD   its lines "Linux version ..."
#   identify.sh commit IMAGE            the commit of the tree in which it was built
# PAYLOAD is the offset at which the compressed kernel starts.
set -u
export LC_ALL=C
exec 2>/dev/null # bytes follow each compressed stream, and every decompressor complains of them
question=$1 file=$(readlink -f "$2") payload=${3-0}
folder=$(dirname "$file")

from_offset() {
    tail -c "+$(($1 + 1))"
}

# Fails for a kernel that is not compressed.
decompressor() {
    case $(od -An -tx1 -j "$payload" -N 2 "$file" | tr -d ' ') in
    1f8b) echo gzip ;;
    fd37 | 5d00) echo xz ;;
    28b5) echo zstd ;;
    425a) echo bzip2 ;;
    0221) echo lz4 ;;
    894c) echo lzop ;;
    *) return 1 ;;
    esac
}

decompressed() {
    from_offset "$payload" <"$file" | "$(decompressor)" -dc
}

# CONFIG_IKCONFIG=y puts the text into the kernel, compressed by gzip, after a marker.
embedded_config() {
    kernel=$file
    if decompressor >/dev/null; then
        kernel=$work/kernel
        decompressed >"$kernel"
    fi
    marker=IKCFG_ST
    offsets=$(grep -abo "$marker" "$kernel" | cut -d : -f 1)
    for offset in $offsets; do
        from_offset $((offset + ${#marker})) <"$kernel" | gzip -dc
    done
}

# answer SOURCE FILE: ends the script, if that is a configuration.
answer() {
    [ -f "$2" ] && grep -q '^CONFIG_' "$2" || return 0
    echo "$1"
    sha256sum <"$2" | cut -d ' ' -f 1
    cat "$2"
    exit 0
}

# A copy of an image that lies in a tree need not have been built there, so only the build's own names count.
build_tree() {
    case $file in
    */arch/*/boot/bzImage | */arch/*/boot/Image | */arch/*/boot/Image.gz) echo "${file%/arch/*}" ;;
    */vmlinux) echo "$folder" ;;
    *) return 1 ;;
    esac
}

modified() {
    stat -c %Y "$1"
}

find_config() {
    work=$(mktemp -d) || exit
    trap 'rm -rf "$work"' EXIT
    embedded_config >"$work/config"
    answer image "$work/config"
    case ${file##*/} in
    vmlinuz*) answer "beside the image" "$folder/config${file##*/vmlinuz}" ;;
    esac
    if tree=$(build_tree) && [ "$(modified "$tree/.config")" -le "$(modified "$file")" ]; then
        answer "build tree" "$tree/.config"
    fi
    for installed in /boot/vmlinuz-*; do
        ! cmp -s "$installed" "$file" || answer /boot "/boot/config-${installed#/boot/vmlinuz-}"
    done
}

# Not in a repository that our caller's variables name, and without a write to the index.
ask_git() {
    env -u GIT_DIR -u GIT_WORK_TREE -u GIT_INDEX_FILE -u GIT_COMMON_DIR \
        git --no-optional-locks -c core.fsmonitor=false -C "$tree" "$@"
}

# HEAD is the image's commit only if it has not moved since the image was written.
find_commit() {
    tree=$(build_tree) || return 0
    [ -e "$tree/.git" ] || tree=$tree/source # make O=FOLDER leaves this link
    [ -e "$tree/.git" ] || return 0
    moved=$(ask_git log --walk-reflogs -1 --no-show-signature --date=unix --format=%gd HEAD | tr -cd 0-9)
    [ "$moved" -le "$(modified "$file")" ] || return 0
    changes=$(ask_git status --porcelain --untracked-files=no) || return 0
    echo "$(ask_git rev-parse HEAD)${changes:+-dirty}"
}

case $question in
config) find_config ;;
packaged) answer package "$file" ;;
banners) decompressed | grep -ao 'Linux version [1-9][[:print:]]*' ;;
commit) find_commit ;;
esac
exit 0
