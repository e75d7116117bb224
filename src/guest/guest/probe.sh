#!/bin/sh
# probe.sh QEMU...: makes the machine without starting it, and prints what QEMU has to say of it.
echo quit | "$@" -S -monitor stdio 2>&1 >/dev/null
