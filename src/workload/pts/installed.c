/* Finds the tests that Phoronix Test Suite has installed, and names them. */
#include "internal.h"

#include "mitibench/file.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char ROOTS_HOME[] = "/var/lib/phoronix-test-suite",
                  ROOTS_SETTINGS[] = "/etc/phoronix-test-suite.xml";
static const char USERS_HOME[] = ".phoronix-test-suite";

struct strings pts_homes(struct arena *arena)
{
    struct strings homes = {0};
    const char *chosen = getenv(PTS_HOME_VARIABLE), *own = getenv("HOME");
    long long caller;
    if (!text_empty(chosen)) {
        strings_add(arena, &homes, text_or(path_real(arena, chosen), chosen));
        return homes;
    }
    if (geteuid() == 0)
        strings_add(arena, &homes, ROOTS_HOME);
    if (own && *own == '/')
        strings_add(arena, &homes, path_join(arena, own, USERS_HOME));
    if (geteuid() == 0 && number_parse_integer(text_or(getenv("SUDO_UID"), ""), &caller)) {
        const struct passwd *user = getpwuid((uid_t)caller);
        if (user)
            strings_add_once(arena, &homes, path_join(arena, user->pw_dir, USERS_HOME));
    }
    return homes;
}

static const char *configured_folder(struct arena *arena, const char *home)
{
    struct error means_the_default;
    json_t *settings = pts_elements_read(
        text_equal(home, ROOTS_HOME) ? ROOTS_SETTINGS : path_join(arena, home, "user-config.xml"),
        &means_the_default);
    const char *folder = pts_text(arena, pts_section(pts_section(settings, "Options"), "Installation"),
                                  "EnvironmentDirectory");
    json_decref(settings);
    return folder;
}

/* The settings call the home "~/.phoronix-test-suite" wherever it is. */
static const char *installed_folder(struct arena *arena, const char *home)
{
    const char *usual = arena_printf(arena, "~/%s/", USERS_HOME);
    const char *folder = text_or(getenv(PTS_INSTALLED_VARIABLE), configured_folder(arena, home));
    if (!folder)
        return path_join(arena, home, "installed-tests");
    if (text_starts(folder, usual))
        return path_join(arena, home, folder + strlen(usual));
    if (!text_starts(folder, "~/"))
        return folder;
    const bool is_in_users_home = text_equal(path_name(home), USERS_HOME);
    return path_join(arena, is_in_users_home ? path_parent(arena, home) : text_or(getenv("HOME"), "/"),
                     folder + strlen("~/"));
}

static void add_home(struct arena *arena, const char *home, struct pts_places *places)
{
    static struct regex *slot;
    if (!file_exists(path_join(arena, home, "test-profiles")))
        return;
    struct regex *identifier =
        regex_fixed(&slot, "\\A([a-z0-9_.+-]+)/([a-z0-9_.+-]+?)(?:-([0-9]+(?:\\.[0-9]+)+))?\\z");
    const char *folder = path_real(arena, installed_folder(arena, home));
    const struct strings repositories = folder ? file_list(arena, folder) : (struct strings){0};
    EACH (repository, repositories) {
        const struct strings names = file_list(arena, path_join(arena, folder, *repository));
        EACH (name, names) {
            const char *relative = path_join(arena, *repository, *name);
            const char *profile = arena_printf(arena, "%s/test-profiles/%s", home, relative);
            if (file_exists(profile) && regex_matches(identifier, relative))
                *VECTOR_ADD(arena, *places) =
                    (struct pts_place){.repository = *repository,
                                       .name = regex_group(arena, identifier, 2),
                                       .version = regex_group(arena, identifier, 3),
                                       .home = home,
                                       .profile = profile,
                                       .installed = path_join(arena, folder, relative)};
        }
    }
}

const char *pts_installed_root(struct arena *arena, const struct pts_place *place)
{
    return path_parent(arena, path_parent(arena, place->installed));
}

const char *pts_identifier(struct arena *arena, const struct pts_place *place)
{
    return arena_printf(arena, "%s/%s", place->repository, path_name(place->installed));
}

/* The repository "pts" is preferred, and then the newest version. */
static int compare_places(const void *first, const void *second)
{
    const struct pts_place *a = first, *b = second;
    if (strcmp(a->name, b->name) != 0)
        return strcmp(a->name, b->name);
    if (text_equal(a->repository, b->repository))
        return strverscmp(text_or(b->version, ""), text_or(a->version, ""));
    if (text_equal(a->repository, "pts"))
        return -1;
    return text_equal(b->repository, "pts") ? 1 : strcmp(a->repository, b->repository);
}

static const char *family_of(struct arena *arena, const struct pts_places *places,
                             const struct pts_place *place)
{
    if (place == places->items || !text_equal(place[-1].name, place->name))
        return arena_printf(arena, PTS_PREFIX "%s", place->name);
    if (!text_equal(place[-1].repository, place->repository))
        return arena_printf(arena, PTS_PREFIX "%s/%s", place->repository, place->name);
    return arena_printf(arena, PTS_PREFIX "%s", pts_identifier(arena, place));
}

struct pts_places pts_installed(struct arena *arena)
{
    const struct strings homes = pts_homes(arena);
    struct pts_places found = {0}, places = {0};
    struct strings identifiers = {0};
    EACH (home, homes)
        add_home(arena, *home, &found);
    EACH (place, found) { /* the first home wins */
        const char *identifier = pts_identifier(arena, place);
        if (strings_find(&identifiers, identifier) < 0)
            *VECTOR_ADD(arena, places) = *place;
        strings_add(arena, &identifiers, identifier);
    }
    if (places.count)
        qsort(places.items, (size_t)places.count, sizeof *places.items, compare_places);
    EACH (place, places)
        place->family = family_of(arena, &places, place);
    return places;
}

const struct pts_place *pts_place_named(struct arena *arena, const struct pts_places *places,
                                        const char *name, const char **rest)
{
    const struct pts_place *best = NULL;
    size_t longest = 0;
    name += strlen(PTS_PREFIX);
    EACH (place, *places) {
        const char *const spellings[] = {place->name, path_name(place->installed),
                                         path_join(arena, place->repository, place->name),
                                         pts_identifier(arena, place)};
        for (int i = 0; i < COUNT_OF(spellings); i++) {
            const size_t length = strlen(spellings[i]);
            if (length > longest && strncasecmp(name, spellings[i], length) == 0 &&
                (!name[length] || strchr("/@ ", name[length]))) {
                best = place;
                longest = length;
            }
        }
    }
    *rest = name + longest;
    return best;
}
