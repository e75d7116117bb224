/* Canvases, JSON and messages on the standard streams. */
#include "output.h"

#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

int output_terminal_width(FILE *stream)
{
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

struct canvas output_canvas(const struct invocation *invocation, struct arena *arena)
{
    if (!isnan(invocation->options.width))
        return canvas_new(arena, (int)invocation->options.width);
    return canvas_new(arena, int_clamp(output_terminal_width(stdout), 40, 200));
}

static void print_colour(FILE *stream, int colour, int base)
{
    if (colour >= 8)
        fprintf(stream, ";%d;5;%d", base + 8, colour);
    else if (colour != COLOUR_DEFAULT)
        fprintf(stream, ";%d", base + colour);
}

static void print_styled(FILE *stream, const struct style *style, const char *text)
{
    if (style->foreground == COLOUR_DEFAULT && style->background == COLOUR_DEFAULT && !style->bold &&
        !style->reverse && !style->underline) {
        fputs(text, stream);
        return;
    }
    fprintf(stream, "\033[0%s%s%s", style->bold ? ";1" : "", style->underline ? ";4" : "",
            style->reverse ? ";7" : "");
    print_colour(stream, style->foreground, 30);
    print_colour(stream, style->background, 40);
    fprintf(stream, "m%s\033[m", text);
}

/* Asks once for each stream, because this is called for every line. */
static bool is_terminal(FILE *stream)
{
    static struct {
        bool is_known, is_terminal;
    } streams[STDERR_FILENO + 1];
    const int fd = stream == stderr ? STDERR_FILENO : STDOUT_FILENO;
    if (!streams[fd].is_known) {
        streams[fd].is_terminal = isatty(fd);
        streams[fd].is_known = true;
    }
    return streams[fd].is_terminal;
}

static bool is_styled(const struct invocation *invocation, FILE *stream)
{
    return is_terminal(stream) && !text_equal(text_or(getenv("TERM"), "dumb"), "dumb") &&
           (text_empty(getenv("NO_COLOR")) || invocation->options.theme);
}

void output_line(const struct invocation *invocation, const struct line *line, FILE *stream)
{
    struct arena scratch = {0};
    int length = line->count;
    while (length && line->items[length - 1].character == ' ')
        length--;
    const bool styled = is_styled(invocation, stream);
    for (int start = 0, end = 0; start < length; start = end) {
        while (end < length && (!styled || line->items[end].role == line->items[start].role))
            end++;
        const char *text = line_text(&scratch, line, start, end);
        if (styled)
            print_styled(stream, &invocation->theme.styles[line->items[start].role], text);
        else
            fputs(text, stream);
    }
    arena_free(&scratch);
}

void output_print(const struct invocation *invocation, const struct canvas *canvas, FILE *stream)
{
    EACH (line, *canvas) {
        output_line(invocation, *line, stream);
        fputc('\n', stream);
    }
}

void output_status(const struct invocation *invocation, struct line *line)
{
    if (!isatty(STDERR_FILENO) || text_equal(text_or(getenv("TERM"), "dumb"), "dumb"))
        return;
    fputc('\r', stderr);
    if (line) {
        line_fit(line, output_terminal_width(stderr) - 1);
        output_line(invocation, line, stderr);
    }
    fputs("\033[K", stderr);
    fflush(stderr);
}

void output_json(json_t *value)
{
    /* Escaped to ASCII, so that no control character in a name reaches a terminal. */
    char *text = json_dumps(value, JSON_ENSURE_ASCII | (isatty(STDOUT_FILENO) ? JSON_INDENT(2) : 0));
    puts(text ? text : "null");
    free(text);
    json_decref(value);
}

void output_message(const char *format, ...)
{
    struct arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "mitibench: %s\n", text_safe(&scratch, arena_vprintf(&scratch, format, arguments)));
    va_end(arguments);
    arena_free(&scratch);
}

enum exit_status output_error(const struct error *err)
{
    output_message("%s", err->message);
    return err->kind == ERROR_REFUSED ? EXIT_USAGE : EXIT_FAILED;
}

enum exit_status output_sessions_changed(const struct invocation *invocation, const char *change,
                                         const int *ids, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(array, json_integer(ids[i]));
        if (!invocation->options.json)
            printf("Session %d is %s.\n", ids[i], change);
    }
    if (invocation->options.json)
        output_json(json_pack("{sO}", change, array));
    json_decref(array);
    return EXIT_DONE;
}
