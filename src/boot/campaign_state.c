/* Installs, updates and removes what a campaign keeps on the machine between its boots. */
#include "mitibench/campaign_state.h"

#include "mitibench/json.h"
#include "mitibench/number.h"
#include "mitibench/toggle.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STATE "/state.json"
#define ENVIRONMENT "/environment"
#define HOLD "/journal"
#define UNIT_FILE "/etc/systemd/system/" CAMPAIGN_UNIT
#define UNIT_LINK "/etc/systemd/system/multi-user.target.wants/" CAMPAIGN_UNIT

/* A simple service counts as started at once, so it adds nothing to the boot time. It goes through env
 * because SELinux lets systemd itself execute nothing in /var/lib. */
static const char UNIT[] = "[Unit]\n"
                           "Description=mitibench: one boot of a campaign\n"
                           "ConditionPathExists=" CAMPAIGN_FOLDER STATE "\n"
                           "After=remote-fs.target\n\n"
                           "[Service]\n"
                           "Type=simple\n"
                           "ExecStart=/usr/bin/env " CAMPAIGN_PROGRAM " " CAMPAIGN_COMMAND "\n"
                           "ExecStopPost=/bin/sh -c 'test ! -e " CAMPAIGN_PROGRAM " || exec " CAMPAIGN_PROGRAM
                           " " CAMPAIGN_COMMAND " " CAMPAIGN_DEPART "'\n"
                           "SyslogIdentifier=mitibench\n"
                           "StandardOutput=journal+console\n"
                           "KillMode=mixed\n"
                           "TasksMax=infinity\n";

/* Names too, which fsync() of a file does not cover. */
static void sync_folder_of(const struct system *system, const char *path)
{
    const int fd = open(path_parent(system->arena, system_path(system, path)), O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

static bool move(const struct system *system, const char *from, const char *to, struct error *err)
{
    if (rename(system_path(system, from), system_path(system, to)) != 0)
        return error_system(err, "cannot rename %s to %s", from, to);
    sync_folder_of(system, to);
    return true;
}

static bool remove_file(const struct system *system, const char *path, struct error *err)
{
    if (unlink(system_path(system, path)) != 0 && errno != ENOENT)
        return error_system(err, "cannot remove %s", path);
    sync_folder_of(system, path);
    return true;
}

static bool save(const struct system *system, const char *folder, const struct campaign *campaign,
                 struct error *err)
{
    json_t *object = json_pack("{si si si si}", "session", campaign->session, "boots_left",
                               campaign->boots_left, "part", campaign->subrun, "returns", campaign->returns);
    json_put_text(object, "history", campaign->history);
    json_put_text(object, "method", campaign->method);
    json_put_text(object, "boot_id", system_boot_id(system));
    json_put_text(object, "token", campaign->token);
    json_put(object, "saved", json_of_strings(&campaign->saved));
    const size_t length = json_dumpb(object, NULL, 0, JSON_INDENT(2));
    char *text = arena_alloc(system->arena, length);
    json_dumpb(object, text, length, JSON_INDENT(2));
    json_decref(object);
    const char *draft = arena_printf(system->arena, "%s/state.new", folder);
    return system_write(system, draft, text, length, err) &&
           move(system, draft, arena_printf(system->arena, "%s" STATE, folder), err);
}

bool campaign_load(const struct system *system, struct campaign *campaign, struct error *err)
{
    struct arena *arena = system->arena;
    json_t *object = json_read_object(system_path(system, CAMPAIGN_FOLDER STATE), err);
    if (!object)
        return false;
    *campaign = (struct campaign){
        .history = json_copy_text(arena, object, "history"),
        .session = json_index(object, "session", INT_MAX),
        .method = json_copy_text(arena, object, "method"),
        .boots_left = json_index(object, "boots_left", INT_MAX),
        .returns = int_max(json_index(object, "returns", INT_MAX), 0),
        .subrun = json_index(object, "part", INT_MAX),
        .boot_id = json_copy_text(arena, object, "boot_id"),
        .token = json_copy_text(arena, object, "token"),
        .saved = json_copy_strings(arena, json_object_get(object, "saved")),
    };
    json_decref(object);
    return (campaign->history && campaign->method) ||
           error_fail(err, CAMPAIGN_FOLDER STATE " is damaged; remove that folder and " UNIT_FILE);
}

/* Each variable ends with a zero byte, since a value need not be text. */
static bool save_environment(const struct system *system, const char *folder, const struct strings *variables,
                             struct error *err)
{
    const char *path = arena_printf(system->arena, "%s" ENVIRONMENT, folder);
    const int fd = open(system_path(system, path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_system(err, "cannot create %s", path);
    bool written = true;
    for (int i = 0; written && i < variables->count; i++)
        written = file_write_all(fd, variables->items[i], strlen(variables->items[i]) + 1);
    if (!written)
        error_system(err, "cannot write %s", path);
    close(fd);
    return written;
}

bool campaign_restore_environment(const struct system *system, struct error *err)
{
    size_t length;
    const char *bytes =
        file_read(system->arena, system_path(system, CAMPAIGN_FOLDER ENVIRONMENT), 16 * MIB, &length, err);
    if (!bytes)
        return false;
    clearenv();
    for (const char *variable = bytes; variable < bytes + length; variable += strlen(variable) + 1) {
        const char *equals = strchr(variable, '=');
        if (equals)
            setenv(arena_copy_bytes(system->arena, variable, (size_t)(equals - variable)), equals + 1, 1);
    }
    return true;
}

bool campaign_check_none(const struct system *system, struct error *err)
{
    struct campaign other;
    if (!file_exists(system_path(system, CAMPAIGN_FOLDER)))
        return true;
    if (!campaign_load(system, &other, err))
        return error_prefix(err, "an earlier campaign has left " CAMPAIGN_FOLDER);
    return error_refuse(err,
                        "another campaign is under way; wait for it, or cancel it with `MITIBENCH_HOME=%s "
                        "mitibench stop %d`",
                        text_shell_quote(system->arena, other.history), other.session);
}

/* Laid out as in a build tree, where the program looks first. */
static bool copy_program(const struct system *system, const char *folder, struct error *err)
{
    struct arena *arena = system->arena;
    const char *helpers = path_parent(arena, path_helper(arena, MICRO_PLAIN));
    const struct strings names = file_list(arena, helpers);
    bool copied = system_run(system, err, "cp", "-LT", phrase_of("/proc/%d/exe", getpid()).text,
                             arena_printf(arena, "%s/mitibench", folder), NULL) &&
                  system_run(system, err, "cp", "-RLT", path_parent(arena, path_data(arena, "catalog")),
                             arena_printf(arena, "%s/mitibench-data", folder), NULL);
    EACH (name, names) {
        const char *helper = path_find_program(arena, arena_printf(arena, "%s/%s", helpers, *name), NULL);
        if (copied && helper && text_starts(*name, "mitibench-"))
            copied = system_run(system, err, "cp", "-L", helper, folder, NULL) != NULL;
    }
    return copied && system_run(system, err, "chmod", "-R", "u+w,go=rX", folder, NULL);
}

/* The folder appears and vanishes by a rename, so it is whole whenever it is there, and only one can be. */
static const char *folder_aside(const struct system *system)
{
    return arena_printf(system->arena, CAMPAIGN_FOLDER ".%d", getpid());
}

static bool install_unit(const struct system *system, struct error *err)
{
    const char *link = system_path(system, UNIT_LINK);
    return file_make_folder(path_parent(system->arena, link), err) &&
           system_write(system, UNIT_FILE, UNIT, strlen(UNIT), err) && remove_file(system, UNIT_LINK, err) &&
           (symlink(UNIT_FILE, link) == 0 || error_system(err, "cannot create " UNIT_LINK));
}

bool campaign_install(const struct system *system, const struct campaign *campaign, const char *journal,
                      const struct strings *environment, struct error *err)
{
    const char *aside = folder_aside(system), *path = system_path(system, aside);
    file_remove_tree(path);
    const bool claimed = (mkdir(path, 0700) == 0 || error_system(err, "cannot create %s", aside)) &&
                         copy_program(system, path, err) && save(system, aside, campaign, err) &&
                         save_environment(system, aside, environment, err) &&
                         (symlink(journal, arena_printf(system->arena, "%s" HOLD, path)) == 0 ||
                          error_system(err, "cannot create a link in %s", aside)) &&
                         campaign_check_none(system, err) && move(system, aside, CAMPAIGN_FOLDER, err);
    file_remove_tree(path);
    if (!claimed)
        return false;
    if (install_unit(system, err))
        return true;
    struct campaign unarmed = *campaign;
    campaign_remove(system, &unarmed, &(struct error){0});
    return false;
}

/* Where there is no `from`, there will be no `to`. */
static bool mirror(const struct system *system, const char *from, const char *to, struct error *err)
{
    size_t length;
    if (!file_exists(system_path(system, from)))
        return remove_file(system, to, err);
    const char *bytes = file_read(system->arena, system_path(system, from), MIB, &length, err);
    return bytes && system_write(system, to, bytes, length, err);
}

static const char *saved_copy(const struct system *system, int index)
{
    return arena_printf(system->arena, CAMPAIGN_FOLDER "/saved-%d", index);
}

bool campaign_arm(const struct system *system, struct campaign *campaign, const struct one_shot *shot,
                  const char *token, struct error *err)
{
    if (campaign->boots_left <= 0)
        return error_fail(err, "the campaign has used all the reboots that it announced");
    EACH (file, shot->files)
        if (!mirror(system, *file, saved_copy(system, INDEX_OF(file, shot->files)), err))
            return false;
    campaign->boots_left--;
    campaign->token = token;
    campaign->saved = shot->files;
    /* The unit and the program must be on the disk before anything is armed, and all else after that. */
    return save(system, CAMPAIGN_FOLDER, campaign, err) && system_run(system, err, "sync", NULL) &&
           shot->method->arm(system, shot, err) && system_run(system, err, "sync", NULL);
}

enum arrival campaign_arrival(const struct system *system, const struct campaign *campaign)
{
    if (text_equal(campaign->boot_id, system_boot_id(system)))
        return ARRIVAL_NOT_YET;
    return text_equal(campaign->token, system_boot_token(system)) ? ARRIVAL_AWAITED : ARRIVAL_OTHER;
}

bool campaign_disarm(const struct system *system, struct campaign *campaign, struct error *err)
{
    if (!campaign->token)
        return true;
    const struct reboot_method *method = reboot_method_find(system, campaign->method, err);
    if (!method || (method->disarm && !method->disarm(system, err)))
        return false;
    EACH (file, campaign->saved)
        if (!mirror(system, saved_copy(system, INDEX_OF(file, campaign->saved)), *file, err))
            return false;
    campaign->token = NULL;
    campaign->saved = (struct strings){0};
    return save(system, CAMPAIGN_FOLDER, campaign, err);
}

bool campaign_retire(const struct system *system, struct campaign *campaign, struct error *err)
{
    campaign->returns++;
    return remove_file(system, CAMPAIGN_FOLDER HOLD, err) && save(system, CAMPAIGN_FOLDER, campaign, err);
}

bool campaign_remove(const struct system *system, struct campaign *campaign, struct error *err)
{
    const char *aside = folder_aside(system);
    if (!campaign_disarm(system, campaign, err) || !remove_file(system, UNIT_LINK, err) ||
        !remove_file(system, UNIT_FILE, err) || !move(system, CAMPAIGN_FOLDER, aside, err))
        return false;
    file_remove_tree(system_path(system, aside));
    sync_folder_of(system, aside);
    return true;
}

bool campaign_holds(const char *root, int journal)
{
    char hold[PATH_MAX];
    struct stat held, own;
    snprintf(hold, sizeof hold, "%s" CAMPAIGN_FOLDER HOLD, root);
    return stat(hold, &held) == 0 && fstat(journal, &own) == 0 && held.st_dev == own.st_dev &&
           held.st_ino == own.st_ino;
}
