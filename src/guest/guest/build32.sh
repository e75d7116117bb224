#!/bin/sh
# build32.sh FOLDER ARCHIVE: makes FOLDER with a 32-bit mitibench, its libraries and its loops, from the sources in ARCHIVE.
set -eu
folder=$1 archive=$2
# shellcheck source-path=SCRIPTDIR source=apt.sh
. "$(dirname "$0")/apt.sh"

enter_workshop "$folder"
! cmp -s "$archive" "$folder/source.tar.gz" || exit 0
release=$(gcc -dumpversion | cut -d . -f 1)
apt_open i386
# shellcheck disable=SC2046 # a list of words
apt_unpack libc6 libc6-dev linux-libc-dev "libgcc-$release-dev" libjansson-dev libpcre2-dev libgsl-dev libexpat1-dev \
    libcsv-dev libncurses-dev libelf-dev zlib1g-dev libzstd-dev libzydis-dev libzycore-dev $(apt_zydis_libraries)
tar -xzf "$archive"
mkdir made

# SSE2 rounds as the 64-bit program does; the x87 keeps more digits.
target="-m32 -msse2 -mfpmath=sse --sysroot=root -isystem root/usr/include/i386-linux-gnu
    -Broot/usr/lib/i386-linux-gnu -Broot/usr/lib/gcc/i686-linux-gnu/$release
    -std=gnu11 -Wall -Wextra -Wconversion -Wno-format-truncation -D_FILE_OFFSET_BITS=64 -include config.h -Iinclude"
loops="-static -O2 -falign-functions=64 -falign-loops=64 -fcf-protection=none -pthread"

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
    # Zydis has no static library, so it and the C library come along; the guest has this folder at /.guest/kit.
    cp -L root/lib/i386-linux-gnu/ld-linux.so.2 root/lib/i386-linux-gnu/lib[cm].so.6 \
        root/usr/lib/i386-linux-gnu/libZydis.so.* made
    # A static libelf needs zlib and, in newer releases, zstd.
    gcc $target @objects -Wl,-Bstatic -ljansson -lpcre2-8 -lgsl -lgslcblas -lexpat -lcsv -lelf -lz -lzstd -lncursesw \
        -ltinfo -Wl,-Bdynamic -lZydis made/libm.so.6 -static-libgcc -no-pie \
        -Wl,--dynamic-linker=/.guest/kit/ld-linux.so.2,-rpath,/.guest/kit -o made/mitibench
}
cp "$archive" made/source.tar.gz
rm -rf "$folder"
mv made "$folder"
