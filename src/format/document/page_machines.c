/* A report's machines, and the mitigations that were in force on them. */
#include "page.h"
#include "page_texts.h"

typedef struct named_texts describe_function(struct arena *arena, const struct configuration *configuration);

/* Without what the table of mitigations says, or the label. */
static struct named_texts describe_hardware(struct arena *arena, const struct configuration *configuration)
{
    const struct configuration bare = {.machine = configuration->machine};
    const struct named_texts all = report_system(arena, &bare);
    struct named_texts lines = {0};
    EACH (line, all) {
        const bool is_in_label =
            configuration->host && text_equal(line->name, fact_infos[FACT_HOSTNAME].label);
        bool is_mitigation = named_get(&configuration->machine->vulnerabilities, line->name) != NULL;
        for (enum fact fact = 0; fact < FACT_COUNT; fact++)
            if (fact_infos[fact].bearing == BEARS_AS_MITIGATION || fact == FACT_BOOT_LINE)
                is_mitigation = is_mitigation || text_equal(line->name, fact_infos[fact].label);
        if (!is_in_label && !is_mitigation)
            *VECTOR_ADD(arena, lines) = *line;
    }
    return lines;
}

static const char *protection_text(struct arena *arena, const char *report)
{
    static const char *const words[] = {[CLASS_MITIGATED] = "protected",
                                        [CLASS_PARTLY_MITIGATED] = "partly protected",
                                        [CLASS_OPT_IN] = "protected only in programs that ask",
                                        [CLASS_VULNERABLE] = "not protected",
                                        [CLASS_UNKNOWN] = "unknown"};
    return arena_printf(arena, "%s%s (%s)", words[vulnerability_classify(report)],
                        vulnerability_still_costs(report) ? ", though its work is done and paid for" : "",
                        report);
}

/* The many vulnerabilities that do not apply share one line. */
static struct named_texts describe_mitigations(struct arena *arena, const struct configuration *configuration)
{
    static const struct {
        enum fact fact;
        const char *label;
    } settings[] = {{FACT_PTI, "Page table isolation (pti)"},
                    {FACT_SMT, "Several threads a core (SMT)"},
                    {FACT_SSBD, "ssbd, for a program that does not ask"},
                    {FACT_INDIRECT_BRANCH, "indirect-branch, for a program that does not ask"},
                    {FACT_SECCOMP, "seccomp, for a program that does not ask"},
                    {FACT_BOOT_LINE, "Boot line"}};
    const struct machine *machine = configuration->machine;
    struct named_texts lines = {0};
    struct strings unaffected = {0};
    EACH (item, machine->vulnerabilities)
        if (vulnerability_classify(item->text) == CLASS_NOT_AFFECTED)
            strings_add(arena, &unaffected, item->name);
        else
            named_set(arena, &lines, item->name, protection_text(arena, item->text));
    if (unaffected.count)
        named_set(arena, &lines, "Not affected by", strings_join(arena, &unaffected, ", "));
    for (int i = 0; i < COUNT_OF(settings); i++)
        if (machine->facts[settings[i].fact])
            named_set(arena, &lines, settings[i].label,
                      text_or(machine->facts[settings[i].fact], "no mitigation parameter"));
    return lines;
}

/* The columns of which the same is true. */
struct system {
    struct named_texts lines;
    VECTOR(const struct column *) columns;
};

struct systems {
    struct system *items;
    int count, capacity;
};

static bool same_lines(const struct named_texts *a, const struct named_texts *b)
{
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++)
        same =
            text_equal(a->items[i].name, b->items[i].name) && text_equal(a->items[i].text, b->items[i].text);
    return same;
}

static struct system *system_with(struct arena *arena, struct systems *systems, struct named_texts lines)
{
    EACH (system, *systems)
        if (same_lines(&system->lines, &lines))
            return system;
    struct system *added = VECTOR_ADD(arena, *systems);
    added->lines = lines;
    return added;
}

/* A machine's name stands for its columns, if the system has them all. */
static const char *name_in(const struct comparison *comparison, const struct system *system,
                           const struct column *column)
{
    int elsewhere = 0;
    EACH (other, comparison->columns)
        if (text_equal(other->group, column->group))
            elsewhere++;
    EACH (other, system->columns)
        if (text_equal((*other)->group, column->group))
            elsewhere--;
    return column->group && !elsewhere ? column->group : column->label;
}

/* A long list of names would crowd its table, so it goes to `members`, to stand below. */
static const char *system_name(struct arena *arena, const struct comparison *comparison,
                               const struct system *system, struct strings *members)
{
    enum { MOST_IN_HEADING = 3 };
    if (system->columns.count == comparison->columns.count)
        return "Throughout";
    struct strings names = {0};
    EACH (column, system->columns)
        strings_add(arena, &names, name_in(comparison, system, *column));
    strings_drop_repeats(&names);
    const char *all = strings_join(arena, &names, ", ");
    if (names.count <= MOST_IN_HEADING)
        return all;
    const char *heading = arena_printf(arena, "%s and %d more", names.items[0], names.count - 1);
    strings_add(arena, members, arena_printf(arena, "\"%s\" stands for %s.", heading, all));
    return heading;
}

static struct page_table table_of_systems(struct arena *arena, const struct comparison *comparison,
                                          const char *topic, describe_function *describe,
                                          struct strings *members)
{
    struct systems systems = {0};
    struct strings names = {0};
    EACH (column, comparison->columns) {
        const struct named_texts lines = describe(arena, column->configuration);
        if (!lines.count)
            continue;
        struct system *system = system_with(arena, &systems, lines);
        *VECTOR_ADD(arena, system->columns) = column;
        EACH (line, lines)
            strings_add_once(arena, &names, line->name);
    }
    struct page_table table = {0};
    struct strings *header = TABLE_ADD(arena, &table, topic);
    EACH (system, systems)
        strings_add(arena, header, system_name(arena, comparison, system, members));
    EACH (name, names) {
        struct strings *cells = TABLE_ADD(arena, &table, *name);
        EACH (system, systems) {
            const struct machine *machine = system->columns.items[0]->configuration->machine;
            strings_add(arena, cells,
                        text_or(named_get(&system->lines, *name),
                                text_or(named_get(&machine->vulnerabilities, *name), "not stated")));
        }
    }
    return table;
}

static bool is_alike_throughout(const struct strings *cells)
{
    for (int i = 2; i < cells->count; i++)
        if (!text_equal(cells->items[i], cells->items[1]))
            return false;
    return true;
}

/* What differs comes first, and what all systems share stands once. */
static void put_systems(const struct page *page, const struct page_table *all, const struct strings *members)
{
    const struct strings *header = all->rows.items;
    struct page_table differing = {0}, shared = {0};
    *VECTOR_ADD(page->arena, differing.rows) = *header;
    TABLE_ADD(page->arena, &shared, header->items[0],
              header->count == 2 ? header->items[1] : "The same in each");
    for (const struct strings *cells = header + 1; cells < header + all->rows.count; cells++)
        if (is_alike_throughout(cells))
            TABLE_ADD(page->arena, &shared, cells->items[0], cells->items[1]);
        else
            *VECTOR_ADD(page->arena, differing.rows) = *cells;
    if (differing.rows.count > 1)
        page->format->table(page, &differing);
    if (members->count)
        page->format->list(page, LIST_QUIET, members);
    if (shared.rows.count > 1)
        page->format->table(page, &shared);
}

static void put_mitigations(const struct page *page)
{
    struct strings members = {0};
    const struct page_table table =
        table_of_systems(page->arena, page->comparison, "Flaw or setting", describe_mitigations, &members);
    page->format->heading(page, LEVEL_PART, "Mitigations in force");
    if (table.rows.count > 1) {
        page->format->remark(page, "Names such as spectre_v2 are known flaws of CPUs. In parentheses is what "
                                   "the operating system's kernel reported of each.");
        put_systems(page, &table, &members);
    } else {
        page->format->paragraph(page, "They are not recorded.");
    }
    const struct strings today = report_today(page->arena, page->comparison);
    EACH (sentence, today)
        page->format->paragraph(page, *sentence);
}

void page_put_machines(const struct page *page)
{
    struct arena *arena = page->arena;
    const struct comparison *comparison = page->comparison;
    struct strings members = {0};
    const struct page_table hardware =
        table_of_systems(arena, comparison, "Part", describe_hardware, &members);
    page->format->heading(page, LEVEL_SECTION,
                          hardware.rows.items[0].count > 2 ? "The machines" : "The machine");
    EACH (session, comparison->sessions)
        if ((*session)->kind == SESSION_GUEST)
            page->format->paragraph(
                page, arena_printf(arena, "The trials of %s ran in virtual machines, on this host: %s.",
                                   page_session_name(arena, *session),
                                   page_machine_line(arena, &(*session)->machine)));
    if (hardware.rows.count > 1)
        put_systems(page, &hardware, &members);
    else
        page->format->paragraph(page, "Nothing is recorded of its hardware.");
    page_put_table(page, LEVEL_PART, table_of_kernels(arena, comparison));

    put_mitigations(page);
}
