/* Checks that a trial ran its arm's build, and that the code of that build has what the arm asks for. */
#include "mitibench/arm_builds.h"

#include "mitibench/file.h"
#include "mitibench/note_phrases.h"

#include <limits.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

enum { MOST_WATCHED = 4096 };

bool arm_builds_watch(struct arm_builds *builds, int arm, struct error *err)
{
    if (!builds->arms || builds->arms[arm].is_verified)
        return true;
    const struct build *build = builds->arms[arm].build;
    const int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (fd < 0)
        return error_system(err,
                            "cannot watch which of its programs run (see fs.inotify.max_user_instances)");
    builds->watch_fd = fd;
    struct arena scratch = {0};
    for (int i = 0; i < int_min(build->binaries.count, MOST_WATCHED); i++)
        inotify_add_watch(fd, arena_printf(&scratch, "%s/%s", build->folder, build->binaries.items[i]),
                          IN_OPEN);
    arena_free(&scratch);
    return true;
}

void arm_builds_unwatch(struct arm_builds *builds)
{
    if (builds->watch_fd)
        close(builds->watch_fd);
    builds->watch_fd = 0;
}

/* Watching a file again gives the number of its first watch; one that was replaced meanwhile gets another. */
static struct strings opened_binaries(struct arena *arena, int fd, const struct build *build)
{
    alignas(struct inotify_event) char buffer[4 * KIB];
    bool *is_opened = ARENA_ARRAY(arena, bool, MOST_WATCHED + 1);
    for (ssize_t got = read(fd, buffer, sizeof buffer); got > 0; got = read(fd, buffer, sizeof buffer))
        for (const char *at = buffer; at < buffer + got;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            if ((event->mask & IN_OPEN) && event->wd > 0 && event->wd <= MOST_WATCHED)
                is_opened[event->wd] = true;
            at += sizeof *event + event->len;
        }
    struct strings opened = {0};
    EACH (binary, build->binaries) {
        const int watch =
            inotify_add_watch(fd, arena_printf(arena, "%s/%s", build->folder, *binary), IN_OPEN);
        if (watch > 0 && watch <= MOST_WATCHED && is_opened[watch])
            strings_add(arena, &opened, *binary);
    }
    return opened;
}

/* One arm, with the binaries that its trial ran. */
struct scan {
    struct arena *arena;
    struct arm_builds *builds;
    int arm;
    struct strings binaries;
    struct code_counts counts;
};

/* The same binaries in any arm. Fails where that arm lacks one. */
static bool scan_in(const struct scan *scan, int arm, struct code_counts *counts, struct error *err)
{
    const struct build *build = scan->builds->arms[arm].build;
    struct strings paths = {0};
    if (!build)
        return error_fail(err, "it was not built");
    EACH (binary, scan->binaries)
        strings_add(scan->arena, &paths, build_unshuffled_path(scan->arena, build, *binary));
    return code_scan(&paths, counts, err);
}

static int count_differences(const struct configuration *a, const struct configuration *b)
{
    int count = 0;
    EACH (setting, a->toggles) {
        const struct setting *other = configuration_setting(b, setting->name);
        if (!other || !text_equal(other->requested, setting->requested))
            count++;
    }
    EACH (parameter, a->parameters)
        if (!text_equal(named_get(&b->parameters, parameter->name), parameter->text))
            count++;
    return count;
}

/* The most similar arm that was built with the toggle's other side, or -1. */
static int opposite_arm(const struct scan *scan, const struct setting *setting)
{
    const struct configurations *all = scan->builds->configurations;
    int nearest = -1, fewest = INT_MAX;
    for (int arm = 0; arm < all->count; arm++) {
        const struct setting *other = configuration_setting(&all->items[arm], setting->name);
        const int differences = count_differences(&all->items[scan->arm], &all->items[arm]);
        if (other && !text_equal(other->requested, setting->requested) && scan->builds->arms[arm].build &&
            differences < fewest) {
            nearest = arm;
            fewest = differences;
        }
    }
    return nearest;
}

static struct phrase size_change(const struct code_counts *from, const struct code_counts *to)
{
    return phrase_of("code size %+.1f%%", 100 * ((double)to->bytes / (double)from->bytes - 1));
}

/* The off side need only lack the mitigation, which code without any place for it does too. */
static bool read_toggle(const struct scan *scan, const struct toggle *toggle, const struct setting *setting,
                        struct error *err)
{
    struct arena *arena = scan->arena;
    struct arm_build *own = &scan->builds->arms[scan->arm];
    struct code_counts opposite = {0};
    struct error unreadable;
    const int other = opposite_arm(scan, setting);
    const bool has_opposite = other >= 0 && scan_in(scan, other, &opposite, &unreadable);
    const struct hardening_reading reading =
        has_opposite ? hardening_read_against(arena, &own->compiler, toggle, &scan->counts, &opposite)
                     : hardening_read(arena, &own->compiler, toggle, &scan->counts);
    const bool asks_on = switch_parse(setting->requested) == SWITCH_ON;
    if (!reading.is_command_line_only && asks_on != (reading.state == SWITCH_ON))
        return error_refuse(err,
                            "%s=%s does not show in the code of %s, so the two sides would not differ in it: "
                            "%s. Leave that toggle out; the build's log is %s",
                            setting->name, setting->requested, strings_join(arena, &scan->binaries, ", "),
                            reading.sentence, own->build->log);
    const char *size = has_opposite && asks_on
                           ? arena_printf(arena, "; %s", size_change(&opposite, &scan->counts).text)
                           : "";
    named_set(arena, &own->findings, setting->name,
              arena_printf(arena, "%s%s: %s%s", reading.is_command_line_only ? COMMAND_LINE_ONLY ", " : "",
                           own->compiler.title, reading.sentence, size));
    return true;
}

/* Of two arms with the same code, the later one fails, so that a baseline goes on. */
static bool check_differs(const struct scan *scan, struct error *err)
{
    struct arm_builds *builds = scan->builds;
    const struct configuration *all = builds->configurations->items;
    for (int arm = 0; arm < scan->arm; arm++) {
        struct code_counts other = {0};
        struct error unreadable;
        if (text_equal(builds->arms[arm].flags, builds->arms[scan->arm].flags) ||
            !scan_in(scan, arm, &other, &unreadable))
            continue;
        if (other.fingerprint == scan->counts.fingerprint)
            return error_refuse(err,
                                "the code of %s is the same as in %s, so there is nothing to compare; check "
                                "that the flags differ, and that this compiler (%s) acts on them",
                                strings_join(scan->arena, &scan->binaries, ", "), all[arm].label,
                                builds->arms[arm].compiler.title);
        if (arm == 0 && !builds->arms[scan->arm].findings.count)
            strings_add_once(scan->arena, &builds->notes,
                             arena_printf(scan->arena, "%s is built with %s" OTHER_CODE_PHRASE "%s; %s.",
                                          all[scan->arm].label, builds->arms[scan->arm].compiler.title,
                                          all[arm].label, size_change(&other, &scan->counts).text));
    }
    return true;
}

bool arm_builds_verify(struct arena *arena, struct arm_builds *builds, int arm, struct error *err)
{
    if (!builds->arms || builds->arms[arm].is_verified)
        return true;
    struct arm_build *own = &builds->arms[arm];
    struct scan scan = {arena, builds, arm, opened_binaries(arena, builds->watch_fd, own->build), {0}};
    if (!scan.binaries.count)
        return error_refuse(err,
                            "it ran none of the programs that the build made, so every side would measure "
                            "the same; name one by its path in the source, as in ./%s",
                            own->build->binaries.count ? own->build->binaries.items[0] : "program");
    if (!scan_in(&scan, arm, &scan.counts, err))
        return false;
    EACH (setting, builds->configurations->items[arm].toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        if (toggle && toggle_kind_of(toggle)->needs_our_build && !read_toggle(&scan, toggle, setting, err))
            return false;
    }
    own->is_verified = check_differs(&scan, err);
    return own->is_verified;
}
