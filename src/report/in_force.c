/* The mitigations in force as text: the ceiling, a line for each, and the advice. */
#include "mitibench/report.h"

#include "mitibench/shorten.h"

#include <math.h>
#include <string.h>

enum {
    INDENT = 3,
    NAME_WIDTH = 26,
    PAID_WIDTH = 12,
    RATE_WIDTH = 15,
    NARROW_RATE_WIDTH = 6,
    WIDEST_RANGE = 14,
    FULL_WIDTH = 76
};

struct phrase report_amount(double value)
{
    if (value >= 999.5e6)
        return number_within(value, 5);
    if (value >= 999.5e3)
        return phrase_of("%.3gM", value / 1e6);
    if (value >= 1e4)
        return phrase_of("%.0fk", value / 1e3);
    return phrase_of("%.0f", value);
}

static struct phrase range_text(const struct saving *saving)
{
    const int digits = saving->high_pct < 1 ? 2 : 1;
    return phrase_of("%.*f%% to %.*f%%", digits, saving->low_pct, digits, saving->high_pct);
}

static void draw_ceiling(struct canvas *canvas, const struct in_force *in_force)
{
    /* Rounded up, as befits a bound. */
    const double most = ceil(in_force->saving_at_most_pct * 10) / 10;
    const char *mark = in_force->is_emulated ? EMULATED_MARK : "";
    canvas_wrap(canvas, ROLE_TITLE, "   Ceiling:  ",
                isnan(most) ? arena_printf(canvas->arena, "unknown, because %s.", in_force->ceiling_basis)
                            : arena_printf(canvas->arena, "%sat most %.1f%% of its CPU time (%s).", mark,
                                           most, in_force->ceiling_basis));
    if (in_force->outside.count)
        canvas_wrap(canvas, ROLE_TEXT, "   Outside:  ",
                    arena_printf(canvas->arena, "the ceiling does not cover %s.",
                                 strings_join(canvas->arena, &in_force->outside, ", ")));
}

/* In terminal columns. */
struct widths {
    int name, rate;
};

static void draw_item(struct canvas *canvas, const struct in_force_item *item, const char *name,
                      struct widths widths)
{
    struct line *line = canvas_line(canvas);
    line_fit(line, INDENT);
    line_left(line, ROLE_TEXT, name, widths.name);
    line_left(line, paid_is_outside_ceiling(item->paid) ? ROLE_WARNING : ROLE_TEXT, paid_name(item->paid),
              PAID_WIDTH);
    line_figure(line, ROLE_TEXT,
                isfinite(item->events_per_second) ? report_amount(item->events_per_second).text : "-",
                widths.rate);
    line_printf(line, ROLE_TEXT, "   %s", isnan(item->saving.low_pct) ? "-" : range_text(&item->saving).text);
}

static void draw_items(struct canvas *canvas, const struct in_force *in_force)
{
    if (!in_force->items.count) {
        canvas_wrap(canvas, ROLE_TEXT, "   ", "The kernel reports no mitigation in force.");
        return;
    }
    const bool is_narrow = canvas->width < FULL_WIDTH;
    struct widths widths = {.rate = is_narrow ? NARROW_RATE_WIDTH : RATE_WIDTH};
    widths.name =
        int_clamp(canvas->width - INDENT - PAID_WIDTH - widths.rate - 3 - WIDEST_RANGE, 12, NAME_WIDTH);
    struct strings names = {0};
    EACH (item, in_force->items)
        strings_add(canvas->arena, &names, item->name);
    names = shorten_distinct(canvas->arena, &names, widths.name - 1);
    line_printf(canvas_line(canvas), ROLE_QUIET, "%*s%-*s%-*s%*s   %s", INDENT, "", widths.name, "Mitigation",
                PAID_WIDTH, "Paid", widths.rate, is_narrow ? "Per s" : "Events a second",
                is_narrow ? "Est. saving" : "Estimated saving");
    for (int i = 0; i < names.count; i++)
        draw_item(canvas, &in_force->items.items[i], names.items[i], widths);
}

/* The range for all of them stands for the items that are set at boot, so only it gives their remedy. */
static bool shows_basis(const struct in_force_item *item)
{
    if (!isnan(item->saving.low_pct) || item->is_unrecognised)
        return true;
    const struct toggle *toggle = toggle_find(item->toggles);
    return toggle && !toggle_kind_of(toggle)->needs_boot && !paid_is_outside_ceiling(item->paid);
}

static void draw_bases(struct canvas *canvas, const struct in_force *in_force)
{
    struct arena *arena = canvas->arena;
    EACH (item, in_force->items)
        if (shows_basis(item))
            canvas_wrap(canvas, ROLE_QUIET,
                        "   Basis:    ", arena_printf(arena, "%s: %s.", item->name, item->saving.basis));
    const struct saving *all = &in_force->all;
    if (!isnan(all->low_pct))
        canvas_wrap(canvas, ROLE_TITLE, "   All off:  ",
                    arena_printf(arena, "saves an estimated %s (%s).", range_text(all).text, all->basis));
    else if (in_force->command)
        canvas_wrap(canvas, ROLE_QUIET,
                    "   All off:  ", arena_printf(arena, "no range, because %s.", all->basis));
}

/* Of a word that text_shell_quote() wrote. */
static size_t shell_word_length(const char *word)
{
    size_t length = 0;
    for (bool is_quoted = false; word[length] && (is_quoted || word[length] != ' '); length++) {
        if (word[length] == '\'')
            is_quoted = !is_quoted;
        else if (!is_quoted && word[length] == '\\' && word[length + 1])
            length++;
    }
    return length;
}

/* Broken only as a shell allows, so that it can be pasted. */
static void draw_command(struct canvas *canvas, const char *command)
{
    static const char CONTINUED[] = " \\";
    struct line *line = canvas_line(canvas);
    line_fit(line, INDENT + 1);
    for (const char *rest = command; *rest; rest += strspn(rest, " ")) {
        const char *word = arena_copy_bytes(canvas->arena, rest, shell_word_length(rest));
        if (rest != command && line->count + 1 + text_width(word) + text_width(CONTINUED) > canvas->width) {
            line_add(line, ROLE_MARK, CONTINUED);
            line = canvas_line(canvas);
            line_fit(line, 2 * INDENT);
        }
        line_printf(line, ROLE_MARK, " %s", word);
        rest += strlen(word);
    }
}

void in_force_draw(struct canvas *canvas, const struct in_force *in_force)
{
    draw_ceiling(canvas, in_force);
    draw_items(canvas, in_force);
    draw_bases(canvas, in_force);
    canvas_wrap(canvas, ROLE_TITLE, "   ", in_force->advice);
    if (in_force->command)
        draw_command(canvas, in_force->command);
}
