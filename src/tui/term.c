/* Drives the terminal through curses: modes, colours, painting and keys. */
#define NCURSES_WIDECHAR 1

#include "term.h"

#include "mitibench/signals.h"

#include <curses.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { ESCAPE_DELAY_MS = 25 };

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGQUIT};

static struct {
    SCREEN *screen;
    bool ascii, lacks_blocks;
    attr_t attributes[ROLE_COUNT];
    short pairs[ROLE_COUNT];
    /* Prepared in advance, because a signal handler may not call curses. */
    struct termios modes;
    char reset_codes[200];
    struct sigaction earlier[COUNT_OF(fatal_signals)];
} terminal;

static void restore_and_die(int number)
{
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
    (void)!write(STDOUT_FILENO, terminal.reset_codes, strlen(terminal.reset_codes));
    for (int i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &terminal.earlier[i], NULL);
    raise(number);
}

static int add_reset_code(int byte)
{
    const size_t length = strlen(terminal.reset_codes);
    if (length + 1 < sizeof terminal.reset_codes)
        terminal.reset_codes[length] = (char)byte;
    return byte;
}

/* From <term.h>, whose thousand macros would take many of our names. */
int tputs(const char *text, int lines, int (*put)(int));

static void guard_against_crashes(bool has_mouse_on)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    if (has_mouse_on)
        tputs("\033[?1006;1000l", 1, add_reset_code);
    for (int i = 0; i < COUNT_OF(capabilities); i++)
        if (tigetstr(capabilities[i]))
            tputs(tigetstr(capabilities[i]), 1, add_reset_code);
    for (int i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &(struct sigaction){.sa_handler = restore_and_die}, &terminal.earlier[i]);
}

static void do_nothing(int number)
{
    (void)number;
}

bool term_open(const struct console_options *options, struct error *err)
{
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &terminal.modes) != 0)
        return error_refuse(err, "the console needs a terminal; for scripts, see `mitibench --help`");
    /* Finding a handler, curses leaves Ctrl-Z alone; it would otherwise discard one that arrives during a
     * paint. */
    signal(SIGTSTP, do_nothing);
    terminal.screen = newterm(NULL, stdout, stdin);
    if (!terminal.screen || !tigetstr("cup")) {
        term_close();
        return error_refuse(
            err,
            "the terminal type '%s' is unknown or cannot move its cursor; set TERM, for example to xterm",
            text_or(getenv("TERM"), ""));
    }
    /* A terminal without colours is taken to be too old for UTF-8 as well. */
    terminal.ascii = options->ascii || !has_colors();
    /* The fonts of the kernel's own console have no eighths of a block. */
    terminal.lacks_blocks = text_starts(termname(), "linux");
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    curs_set(0);
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_DELAY_MS);
    if (has_colors()) {
        start_color();
        use_default_colors();
    }
    mouseinterval(0);
    guard_against_crashes(!options->no_mouse &&
                          mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL));
    return true;
}

void term_close(void)
{
    if (!terminal.screen)
        return;
    endwin();
    delscreen(terminal.screen);
    terminal.screen = NULL;
}

/* A direct-colour terminal takes any number past the first eight as red, green and blue bits. */
static bool is_in_palette(const struct style *style)
{
    return COLORS <= 256 || int_max(style->foreground, style->background) < 8;
}

void term_use_theme(const struct theme *theme)
{
    const struct theme plain = theme_plain();
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        const struct style *style = &theme->styles[role];
        const bool coloured = style->foreground != COLOUR_DEFAULT || style->background != COLOUR_DEFAULT;
        const short pair = (short)(role + 1);
        const bool shown = coloured && has_colors() && is_in_palette(style) &&
                           init_pair(pair, (short)style->foreground, (short)style->background) == OK;
        if (coloured && !shown) /* a colour that this terminal lacks must not hide the selection */
            style = &plain.styles[role];
        terminal.pairs[role] = (short)(shown ? pair : 0);
        terminal.attributes[role] = (style->bold ? A_BOLD : 0) | (style->reverse ? A_REVERSE : 0) |
                                    (style->underline ? A_UNDERLINE : 0);
    }
}

void term_measure(int *width, int *height)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col && size.ws_row &&
        is_term_resized(size.ws_row, size.ws_col)) {
        resize_term(size.ws_row, size.ws_col);
        term_forget();
    }
    getmaxyx(stdscr, *height, *width);
}

static const cchar_t *line_drawing(wchar_t character)
{
    switch (character) {
    case GLYPH_RULE:
        return WACS_HLINE;
    case GLYPH_POST:
        return WACS_VLINE;
    case GLYPH_TEE_DOWN:
        return WACS_TTEE;
    case GLYPH_TEE_UP:
        return WACS_BTEE;
    default:
        return NULL;
    }
}

static void paint_glyph(const struct glyph *glyph)
{
    attr_set(terminal.attributes[glyph->role], terminal.pairs[glyph->role], NULL);
    if (terminal.ascii || (terminal.lacks_blocks && glyph_is_block(glyph->character)))
        addch((chtype)glyph_ascii(glyph));
    else if (line_drawing(glyph->character))
        add_wch(line_drawing(glyph->character));
    else if (glyph->character)
        addwstr(((const wchar_t[]){glyph->character, glyph->accent, 0}));
}

void term_paint(const struct canvas *screen, int caret_x, int caret_y)
{
    erase();
    for (int y = 0; y < screen->count; y++)
        for (int x = 0; x < screen->items[y]->count && move(y, x) == OK; x++)
            paint_glyph(&screen->items[y]->items[x]);
    curs_set(caret_x >= 0);
    move(int_max(caret_y, 0), int_max(caret_x, 0));
    refresh();
}

void term_forget(void)
{
    clearok(curscr, TRUE);
}

static struct input read_mouse(void)
{
    MEVENT event;
    if (getmouse(&event) != OK)
        return (struct input){0};
    if (event.bstate & BUTTON1_PRESSED)
        return (struct input){INPUT_CLICK, event.x, event.y};
    if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        return (struct input){event.bstate & BUTTON4_PRESSED ? INPUT_WHEEL_UP : INPUT_WHEEL_DOWN, event.x,
                              event.y};
    return (struct input){0};
}

static int translate(int code)
{
    static const int keys[][2] = {
        {KEY_UP, INPUT_UP},         {KEY_DOWN, INPUT_DOWN},
        {KEY_LEFT, INPUT_LEFT},     {KEY_RIGHT, INPUT_RIGHT},
        {KEY_PPAGE, INPUT_PAGE_UP}, {KEY_NPAGE, INPUT_PAGE_DOWN},
        {KEY_HOME, INPUT_HOME},     {KEY_END, INPUT_END},
        {KEY_DC, INPUT_DELETE},     {KEY_BACKSPACE, INPUT_BACKSPACE},
        {KEY_ENTER, INPUT_ENTER},   {KEY_BTAB, INPUT_TAB},
    };
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] == code)
            return keys[i][1];
    return code >= KEY_F(1) && code <= KEY_F(12) ? INPUT_F(code - KEY_F0) : 0;
}

static int translate_character(wint_t character)
{
    if (character == '\r')
        return INPUT_ENTER;
    return character == '\b' ? INPUT_BACKSPACE : (int)character;
}

bool term_read(struct input *input)
{
    wint_t code;
    const int kind = get_wch(&code);
    if (kind == KEY_CODE_YES)
        *input = code == KEY_MOUSE ? read_mouse() : (struct input){.key = translate((int)code)};
    else if (kind == OK)
        *input = (struct input){.key = translate_character(code)};
    return kind != ERR;
}

void term_suspend(void)
{
    endwin();
    signals_suspend_self();
    term_forget();
}
