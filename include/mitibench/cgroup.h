/* Control groups, and the systemd units that they stand for. A path starts with a slash, as in /proc. */
#ifndef MITIBENCH_CGROUP_H
#define MITIBENCH_CGROUP_H

#include "mitibench/text.h"

/* From the text of /proc/PID/cgroup: the path in the unified hierarchy, or else in systemd's own. */
const char *cgroup_parse(struct arena *arena, const char *text);
/* A typed path, which may start with the mount point, lack its first slash or end in one. */
const char *cgroup_normalize(struct arena *arena, const char *typed);
/* Whether `path` is that group or lies below it. */
bool cgroup_contains(const char *group, const char *path);
/* The innermost service or scope in the path, or NULL. */
const char *cgroup_unit(struct arena *arena, const char *path);
/* The path as far as that unit, or NULL. A name without a unit's suffix means a service. */
const char *cgroup_of_unit(struct arena *arena, const char *path, const char *unit);
/* The paths of those that hold a process which this user can see. */
struct strings cgroups_occupied(struct arena *arena);

#endif
