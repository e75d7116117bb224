#!/bin/sh
# build32.sh FOLDER ARCHIVE: makes FOLDER with a static 32-bit mitibench and its loops, from the sources in ARCHIVE.
set -eu
folder=$1 archive=$2
# shellcheck source-path=SCRIPTDIR source=apt.sh
. "$(dirname "$0")/apt.sh"

enter_workshop "$folder"
! cmp -s "$archive" "$folder/source.tar.gz" || exit 0
release=$(gcc -dumpversion | cut -d . -f 1)
apt_open i386
apt_unpack libc6-dev linux-libc-dev "libgcc-$release-dev" libjansson-dev libpcre2-dev libgsl-dev libexpat1-dev \
    libcsv-dev libncurses-dev libelf-dev zlib1g-dev libzstd-dev
tar -xzf "$archive"
mkdir made

# SSE2 rounds as the 64-bit program does; the x87 keeps more digits.
target="-m32 -msse2 -mfpmath=sse -static --sysroot=root -isystem root/usr/include/i386-linux-gnu
    -Broot/usr/lib/i386-linux-gnu -Broot/usr/lib/gcc/i686-linux-gnu/$release
    -std=gnu11 -Wall -Wextra -Wconversion -Wno-format-truncation -D_FILE_OFFSET_BITS=64 -include config.h -Iinclude"
loops="-O2 -falign-functions=64 -falign-loops=64 -fcf-protection=none -pthread"

echo "compiling the loops"
# shellcheck disable=SC2086 # lists of options
{
    gcc $target $loops src/helpers/micro/*.c -o made/mitibench-micro
    gcc $target $loops -mindirect-branch=thunk -mindirect-branch-register src/helpers/micro/*.c \
        -o made/mitibench-micro-retpoline
    echo "compiling mitibench"
    find src -name '*.c' ! -path 'src/helpers/micro/*' -print0 | xargs -0 -P "$(nproc)" -I {} gcc $target -DNCURSES_WIDECHAR \
        -DBINDIR='"/.guest"' -DPKGLIBEXECDIR='"/.guest"' -DPKGDATADIR='"/.guest/data"' -c {} -o {}.o
    find src -name '*.o' >objects
    # A static libelf needs zlib and, in newer releases, zstd.
    gcc $target @objects -ljansson -lpcre2-8 -lgsl -lgslcblas -lexpat -lcsv -lelf -lz -lzstd -lncursesw -ltinfo -lm \
        -o made/mitibench
}
cp "$archive" made/source.tar.gz
rm -rf "$folder"
mv made "$folder"
