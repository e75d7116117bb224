#!/bin/sh
# install.sh apt-get|dnf PACKAGE...: installs packages as root, and neither starts nor enables their services.
#
# Services are switched off before their packages are unpacked, not afterwards, so none runs even for a moment, and
# one whose installation is cut short stays off when `dpkg --configure -a` completes it. policy-rc.d is the
# administrator's, and is left alone.
set -eu
export LC_ALL=C
umask 022

root=${DPKG_ROOT-} # empty, but in tests
work=$root/run/mitibench-install
apt_preset=$root/etc/systemd/system-preset/00-mitibench.preset
apt_user_preset=$root/etc/systemd/user-preset/00-mitibench.preset
no_cluster=$root/etc/postgresql-common/createcluster.d/mitibench.conf
dnf_preset=$root/run/systemd/system-preset/00-mitibench.preset
dnf_user_preset=$root/run/systemd/user-preset/00-mitibench.preset

# add_line LINE FILE...
add_line() {
    line=$1
    shift
    for file; do
        mkdir -p "${file%/*}"
        echo "$line" >>"$file"
    done
}

list_units() {
    for folder in "$root"/lib/systemd "$root"/usr/lib/systemd "$root"/etc/systemd; do
        [ ! -d "$folder" ] || find "$folder/" -maxdepth 2 -type f \( -path '*/system/*' -o -path '*/user/*' \) -printf '%f\n'
    done | sort -u
}

# unit_links UNIT [ACTION]: the links that enable it. They are looked for directly, since systemd may be absent.
unit_links() {
    [ ! -d "$root/etc/systemd" ] || find "$root/etc/systemd" -type l -lname "*/$1" "${2--print}"
}

# hold_unit UNIT
hold_unit() {
    if ! grep -qxF "$1" "$work/old-units"; then
        unit_links "$1" -delete # left by a package that was removed but not purged
        add_line "$1" "$work/new-units"
    fi
    add_line "disable $1" "$apt_preset" "$apt_user_preset"
}

# hold_init_script NAME: update-rc.d keeps the links that it finds, and invoke-rc.d obeys them.
hold_init_script() {
    rm -f "$root"/etc/rc?.d/[SK][0-9][0-9]"$1"
    for level in 0 1 2 3 4 5 6; do
        mkdir -p "$root/etc/rc$level.d"
        ln -s "../init.d/$1" "$root/etc/rc$level.d/K01$1"
    done
    add_line "$1" "$work/new-scripts"
}

# apt's hook: reads the paths of the packages that it is about to unpack.
hold_services() {
    while read -r archive; do
        package=$(dpkg-deb --field "$archive" Package)
        state=$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) || state=not-installed
        case $state in not-installed | config-files) ;; *) continue ;; esac
        # Where postgresql.service is already enabled, it would start a new version's cluster at the next boot.
        case $package in postgresql-[0-9]*) add_line 'create_main_cluster = false' "$no_cluster" ;; esac
        dpkg-deb --fsys-tarfile "$archive" | tar -t >"$work/files"
        sed -nE 's,^\./(usr/)?lib/systemd/(system|user)/([^/]+)$,\3,p' "$work/files" | while read -r unit; do
            hold_unit "$unit"
        done
        sed -nE 's,^\./etc/init\.d/([^/]+)$,\1,p' "$work/files" | while read -r script; do
            if [ "$state" = config-files ] || [ ! -e "$root/etc/init.d/$script" ]; then hold_init_script "$script"; fi
        done
    done
    sync -f "$root/etc" # before dpkg's own files, in case the power fails
}

# For packages that enable a unit without asking the presets, as all of Debian's do where systemd is absent.
disable_new_units() {
    while read -r unit; do
        unit_links "$unit" -delete
    done <"$work/new-units"
    [ ! -d "$root/run/systemd/system" ] || systemctl daemon-reload
}

finish_apt() {
    while read -r script; do
        [ -e "$root/etc/init.d/$script" ] || [ -e "$root/etc/init.d/$script.dpkg-new" ] ||
            rm -f "$root"/etc/rc?.d/K01"$script"
    done <"$work/new-scripts"
    if [ -z "$(dpkg --audit)" ]; then
        rm -f "$apt_preset" "$apt_user_preset" "$no_cluster"
    elif [ -e "$apt_preset" ]; then
        echo "mitibench: some packages are not configured yet; $apt_preset keeps their services off." >&2
    fi
    disable_new_units
}

with_apt() {
    trap finish_apt EXIT
    export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 MITIBENCH_INSTALLER
    MITIBENCH_INSTALLER=$(realpath "$0")
    # A policy-rc.d that allows everything would have invoke-rc.d start even a disabled service.
    mkdir -p "$work/bin"
    ln -sf /bin/true "$work/bin/invoke-rc.d"
    apt-get -qq update 9>&- || true # one unreachable source fails it, so its status says little
    # shellcheck disable=SC2016 # apt's shell expands it
    SYSTEMD_OFFLINE=1 apt-get install -y --no-install-recommends --no-upgrade --no-remove -o DPkg::Lock::Timeout=300 \
        -o "DPkg::Path=$work/bin:/usr/sbin:/usr/bin:/sbin:/bin" \
        -o 'DPkg::Pre-Install-Pkgs::=sh "$MITIBENCH_INSTALLER" hook' "$@" 9>&-
}

finish_dnf() {
    rm -f "$dnf_preset" "$dnf_user_preset"
    list_units | comm -13 "$work/old-units" - >"$work/new-units"
    disable_new_units
}

# An RPM starts nothing, and enables what the presets say. They also disable, hence the lines for enabled units.
with_dnf() {
    trap finish_dnf EXIT
    rm -f "$dnf_preset" "$dnf_user_preset"
    while read -r unit; do
        [ -z "$(unit_links "$unit")" ] || add_line "enable $unit" "$dnf_preset" "$dnf_user_preset"
    done <"$work/old-units"
    add_line 'disable *' "$dnf_preset" "$dnf_user_preset"
    SYSTEMD_OFFLINE=1 dnf install -y "$@" 9>&-
}

begin() {
    mkdir -p "$work"
    exec 9>"$work/lock"
    flock 9
    list_units >"$work/old-units"
    : >"$work/new-units"
    : >"$work/new-scripts"
    # The shell first waits for the package manager, so nothing is released while that still runs.
    trap 'exit 130' HUP INT TERM
}

# SYSTEMD_OFFLINE makes systemctl ignore the packages' orders to start, stop or restart anything.
action=${1-}
[ $# -eq 0 ] || shift
case $action in
hook) hold_services ;;
apt-get)
    begin
    with_apt "$@"
    ;;
dnf)
    begin
    with_dnf "$@"
    ;;
*)
    echo "usage: $0 apt-get|dnf PACKAGE..." >&2
    exit 2
    ;;
esac
