#!/bin/sh
# deb.sh STAGE VERSION: packages STAGE/debian/mitibench, where `make deb` installed, into the current folder.
set -eu
umask 022
version=$2 output=$PWD sources=$(cd "$(dirname "$0")" && pwd)
maintainer="${DEBFULLNAME:-mitibench project} <${DEBEMAIL:-mitibench@example.invalid}>"
case ${DEBEMAIL:-} in *'<'*) maintainer=$DEBEMAIL ;; esac
command -v dpkg-shlibdeps >/dev/null || {
    echo "dpkg-shlibdeps is missing; install dpkg-dev" >&2
    exit 1
}

cd "$1"
root=debian/mitibench
docs=$root/usr/share/doc/mitibench
set -- "$root"/usr/bin/* "$root"/usr/libexec/mitibench/*
strip --remove-section=.comment --remove-section=.note "$@"
find "$root/usr/share/mitibench" -name '*.sh' -exec grep -q '^#!' {} \; -exec chmod 755 {} +
gzip -9n "$root/usr/share/man/man1/mitibench.1"
ln -sf ../../common-licenses/GPL-3 "$docs/COPYING"
install -m 644 "$sources/copyright" "$docs"
gzip -9n >"$docs/changelog.gz" <<END
mitibench ($version) unstable; urgency=medium

  * Package version $version.

 -- $maintainer  $(date -R -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END

# dpkg-shlibdeps and dpkg-gencontrol read a source package's control file.
mkdir "$root/DEBIAN"
gzip -dc "$docs/changelog.gz" >debian/changelog
cat >debian/control <<END
Source: mitibench
Section: utils
Priority: optional
Maintainer: $maintainer

Package: mitibench
Architecture: any
Depends: \${shlibs:Depends}
Suggests: bash-completion, clustershell, e2fsprogs, git, kexec-tools, qemu-system-x86 [amd64]
Description: benchmark of what CPU vulnerability mitigations cost
 It switches a mitigation, reads the state back from the kernel, runs both
 sides in shuffled rounds, and gives the cost with an interval. It measures
 built-in loops, real programs and your own commands, from a console or the
 command line. "mitibench setup" installs the packages that a workload needs.
END
dpkg-shlibdeps --warnings=0 "$@"
(cd "$root" && find usr -type f | LC_ALL=C sort | xargs md5sum >DEBIAN/md5sums)
dpkg-gencontrol -P"$root"
dpkg-deb --root-owner-group --build "$root" "$output"
