#!/bin/sh
# probe.sh QEMU...: makes the machine without starting it, and prints what QEMU has to say of it.
{ echo quit | "$@" -S -monitor stdio >/dev/null; } 2>&1
