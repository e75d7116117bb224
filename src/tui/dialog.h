/* Pages, menus, and the prompt in the message line. */
#ifndef MITIBENCH_TUI_DIALOG_H
#define MITIBENCH_TUI_DIALOG_H

#include "app.h"

void dialog_page(struct app *app, const char *title,
                 void (*fill)(const struct app *app, struct canvas *canvas));
void dialog_menu(struct app *app, const char *title, void (*fill)(const struct app *app, struct menu *menu));
void dialog_close(struct app *app);
void menu_add(struct menu *menu, struct menu_item item);
void dialog_ask(struct app *app, const char *label, const char *initial,
                bool (*accept)(struct app *app, const char *text, struct error *err));
/* Likewise, and Tab completes the path. */
void dialog_ask_path(struct app *app, const char *label, const char *initial,
                     bool (*accept)(struct app *app, const char *text, struct error *err));
/* Asks for an option's value, with the field as the prompt's data. Tab completes where it takes a path or a
 * command. */
void dialog_ask_field(struct app *app, const char *label, const char *initial, const struct field *field,
                      bool (*accept)(struct app *app, const char *text, struct error *err));
/* The value of a flag or a choice that follows `present`. After the last comes "". */
const char *dialog_next_choice(struct app *app, const struct field *field, const char *present);
/* A typed value, with ~ expanded if the option takes a path. */
const char *dialog_field_value(struct app *app, const struct field *field, const char *typed);
void dialog_confirm(struct app *app, const char *question, void (*confirm)(struct app *app));
/* Likewise, about the page that is open. A no closes that too. */
void dialog_confirm_page(struct app *app, const char *question, void (*confirm)(struct app *app));
/* A typed path, with ~ expanded, in the app's arena. */
const char *dialog_path(struct app *app, const char *typed);
void prompt_handle(struct app *app, int key);
/* What has been typed so far, trimmed, in the frame's arena. */
const char *prompt_text(struct app *app);
/* Appends the prompt's lines, and sets the frame's caret to its place in `canvas`. */
void prompt_draw(struct app *app, struct canvas *canvas);
void panel_choose(struct app *app);
void panel_draw(struct app *app);

#endif
