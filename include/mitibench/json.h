/* Shorthands over jansson, in which whatever is unknown or absent is NULL or NAN in C and null in JSON. */
#ifndef MITIBENCH_JSON_H
#define MITIBENCH_JSON_H

#include "mitibench/error.h"
#include "mitibench/text.h"

#include <jansson.h>

json_t *json_of_text(const char *text);
/* A whole number is written without a fraction. */
json_t *json_of_number(double value);
json_t *json_of_strings(const struct strings *list);
/* Keeps the first of equal texts, in time proportional to the list: a JSON object serves as the hash table.
 */
void strings_drop_repeats(struct strings *list);

/* Each takes over the reference that it is given. */
void json_put(json_t *object, const char *key, json_t *value);
void json_put_text(json_t *object, const char *key, const char *text);
void json_put_number(json_t *object, const char *key, double value);

/* The text belongs to the object. */
const char *json_text(const json_t *object, const char *key);
const char *json_copy_text(struct arena *arena, const json_t *object, const char *key);
struct strings json_copy_strings(struct arena *arena, const json_t *array);
double json_as_number(const json_t *value);
double json_number(const json_t *object, const char *key);
/* A whole number from 0 to `count` - 1, else -1. */
int json_index(const json_t *object, const char *key, int count);
bool json_flag(const json_t *object, const char *key);

/* Checks the value of a file's "format" key against the newest that this release reads. */
bool json_check_format(const json_t *value, int newest, struct error *err);
/* Returns a new reference, or NULL with the line and cause in err. */
json_t *json_parse(const char *text, struct error *err);
/* Reads a small hand-written file that must hold one object. Errors name the file. */
json_t *json_read_object(const char *path, struct error *err);

#endif
