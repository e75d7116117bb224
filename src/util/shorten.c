/* Shortens a set of names to one width, and keeps what tells them apart. */
#include "mitibench/shorten.h"

#include "mitibench/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char GAP[] = "..";
enum { GAP_WIDTH = sizeof GAP - 1, LONGEST_NUMBER = 10 };

/* What stays or goes whole: a character with its accents, or a number. */
struct piece {
    int start, end; /* bytes */
    int width;      /* columns */
    bool is_kept;
};

struct cutting {
    const char *text;
    VECTOR(struct piece) pieces;
    int width; /* the limit */
};

/* Pieces from `first` up to, and without, `end`. */
struct span {
    int first, end;
};

static int number_length(const char *text)
{
    int length = 0;
    while (isdigit((unsigned char)text[length]) ||
           (length && text[length] == '.' && isdigit((unsigned char)text[length + 1])))
        length++;
    return length;
}

static struct cutting cutting_of(struct arena *arena, const char *text, int width)
{
    struct cutting cutting = {.text = text, .width = width};
    for (const char *rest = text; *rest;) {
        const int start = (int)(rest - text);
        int columns = int_min(number_length(rest), LONGEST_NUMBER);
        if (columns)
            rest += columns;
        else
            columns = wcwidth(text_next(&rest));
        if (columns || !cutting.pieces.count)
            *VECTOR_ADD(arena, cutting.pieces) = (struct piece){.start = start, .width = columns};
        cutting.pieces.items[cutting.pieces.count - 1].end = (int)(rest - text);
    }
    return cutting;
}

static bool is_within(struct span span, int index)
{
    return index >= span.first && index < span.end;
}

/* Keeps the span too, if the result then fits. What is no wider than the gap's mark is never left out. */
static bool keep(struct cutting *cutting, struct span span)
{
    int width = 0, gap = 0;
    for (int i = 0; i < cutting->pieces.count; i++) {
        const struct piece *piece = &cutting->pieces.items[i];
        if (piece->is_kept || is_within(span, i)) {
            width += int_min(gap, GAP_WIDTH) + piece->width;
            gap = 0;
        } else {
            gap += piece->width;
        }
    }
    if (width + int_min(gap, GAP_WIDTH) > cutting->width)
        return false;
    for (int i = span.first; i < span.end; i++)
        cutting->pieces.items[i].is_kept = true;
    return true;
}

/* Keeps as much of the span's start as fits. */
static void keep_start(struct cutting *cutting, struct span span)
{
    for (int i = span.first; i < span.end; i++)
        if (!keep(cutting, (struct span){i, i + 1}))
            return;
}

static bool is_in_word(const struct cutting *cutting, int index)
{
    if (index < 0 || index >= cutting->pieces.count)
        return false;
    return !strchr(" ,:;/()[]'\"-_+", cutting->text[cutting->pieces.items[index].start]);
}

/* The word around a piece; for a separator, the separator with the word after it. */
static struct span word_at(const struct cutting *cutting, int index)
{
    struct span word = {index, index + 1};
    while (is_in_word(cutting, index) && is_in_word(cutting, word.first - 1))
        word.first--;
    while (!is_in_word(cutting, word.end - 1) && word.end < cutting->pieces.count)
        word.end++;
    while (is_in_word(cutting, word.end))
        word.end++;
    return word;
}

/* The first word, as far as a third of the width takes it. */
static struct span opening_of(const struct cutting *cutting)
{
    const int word_end = word_at(cutting, 0).end;
    struct span opening = {0, 0};
    for (int width = 0; cutting->pieces.items && opening.end < word_end; opening.end++) {
        width += cutting->pieces.items[opening.end].width;
        if (width > cutting->width / 3)
            break;
    }
    return opening;
}

/* Keeps the word in which the text parts from another, or else as much as fits from that byte on. */
static void keep_difference(struct cutting *cutting, int byte)
{
    int index = 0;
    while (index < cutting->pieces.count && cutting->pieces.items[index].end <= byte)
        index++;
    if (index == cutting->pieces.count)
        return;
    const struct span word = word_at(cutting, index);
    if (!keep(cutting, word))
        keep_start(cutting, (struct span){index, word.end});
}

static void keep_words_lacking_in(struct cutting *cutting, const char *other)
{
    for (int i = 0; i < cutting->pieces.count; i++) {
        if (!is_in_word(cutting, i))
            continue;
        const struct span word = word_at(cutting, i);
        const int start = cutting->pieces.items[i].start, end = cutting->pieces.items[word.end - 1].end;
        const bool is_shared = memmem(other, strlen(other), cutting->text + start, (size_t)(end - start));
        if (!is_shared && !keep(cutting, word))
            return;
        i = word.end;
    }
}

static const char *kept_text(struct arena *arena, const struct cutting *cutting)
{
    char *text = arena_alloc(arena, strlen(cutting->text) + 1), *end = text;
    for (int i = 0; i < cutting->pieces.count;) {
        const struct piece *first = &cutting->pieces.items[i];
        int width = 0;
        for (; i < cutting->pieces.count && cutting->pieces.items[i].is_kept == first->is_kept; i++)
            width += cutting->pieces.items[i].width;
        if (first->is_kept || width <= int_min(GAP_WIDTH, cutting->width))
            end = mempcpy(end, cutting->text + first->start,
                          (size_t)(cutting->pieces.items[i - 1].end - first->start));
        else
            end = mempcpy(end, GAP, (size_t)int_clamp(cutting->width, 0, GAP_WIDTH));
    }
    return text;
}

struct name {
    const char *text, *short_text;
    int index;  /* in the caller's list */
    int shared; /* the bytes that it has in common with the name before it; -1 for the first */
    /* The nearest names before and after it with a smaller `shared`, so that no search visits them all. */
    int earlier, later;
};

static int by_text(const void *first, const void *second)
{
    const struct name *a = first, *b = second;
    return strcmp(a->text, b->text);
}

static int by_short_text(const void *first, const void *second)
{
    const struct name *a = *(struct name *const *)first, *b = *(struct name *const *)second;
    const int order = strcmp(a->short_text, b->short_text);
    return order ? order : by_text(a, b);
}

/* Equal texts share their ends too. */
static int shared_length(const char *a, const char *b)
{
    int length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return a[length] == b[length] ? length + 1 : length;
}

/* Sorts the names and links them. names[count] closes the list. */
static void link_names(struct name *names, int count)
{
    qsort(names, (size_t)count, sizeof *names, by_text);
    names[0].shared = names[count].shared = -1;
    for (int i = 1; i < count; i++) {
        names[i].shared = shared_length(names[i - 1].text, names[i].text);
        names[i].earlier = i - 1;
        while (names[names[i].earlier].shared >= names[i].shared)
            names[i].earlier = names[names[i].earlier].earlier;
    }
    for (int i = count - 1; i > 0; i--) {
        names[i].later = i + 1;
        while (names[names[i].later].shared >= names[i].shared)
            names[i].later = names[names[i].later].later;
    }
}

/* Keeps, in this order: what sets it apart from the most similar name; its start; what sets it apart from
 * the others; the words that the most similar name lacks; and then whatever fits, from the left. */
static const char *shorten(struct arena *arena, const struct name *names, int at, int width)
{
    struct arena scratch = {0};
    struct cutting cutting = cutting_of(&scratch, names[at].text, width);
    const char *most_similar = NULL;
    for (int before = at, after = at + 1; names[before].shared > 0 || names[after].shared > 0;) {
        const bool is_before = names[before].shared > names[after].shared;
        const int shared = is_before ? names[before].shared : names[after].shared;
        const char *other = is_before ? names[before - 1].text : names[after].text;
        if (is_before)
            before = names[before].earlier;
        else
            after = names[after].later;
        if (text_equal(other, cutting.text))
            continue;
        keep_difference(&cutting, shared);
        if (!most_similar) {
            most_similar = other;
            keep_start(&cutting, opening_of(&cutting));
        }
    }
    if (most_similar && shared_length(most_similar, cutting.text) > GAP_WIDTH)
        keep_words_lacking_in(&cutting, most_similar);
    keep_start(&cutting, (struct span){0, cutting.pieces.count});
    const char *text = kept_text(arena, &cutting);
    arena_free(&scratch);
    return text;
}

static void number_alike(struct arena *arena, struct name *names, int count, int width)
{
    struct arena scratch = {0};
    struct name **sorted = ARENA_ARRAY(&scratch, struct name *, count);
    for (int i = 0; i < count; i++)
        sorted[i] = &names[i];
    qsort(sorted, (size_t)count, sizeof(struct name *), by_short_text);
    int number = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && text_equal(sorted[end]->short_text, sorted[first]->short_text))
            end++;
        if (text_equal(sorted[first]->text, sorted[end - 1]->text))
            continue;
        for (int i = first; i < end; i++) {
            if (i == first || !text_equal(sorted[i]->text, sorted[i - 1]->text))
                number++;
            const struct phrase tag = phrase_of("~%d", number);
            const char *text =
                shorten(&scratch, names, (int)(sorted[i] - names), width - text_width(tag.text));
            sorted[i]->short_text = arena_printf(arena, "%s%s", text, tag.text);
        }
    }
    arena_free(&scratch);
}

struct strings shorten_distinct(struct arena *arena, const struct strings *texts, int width)
{
    struct strings shortened = {0};
    bool all_fit = true;
    EACH (text, *texts) {
        strings_add(arena, &shortened, *text);
        all_fit = all_fit && text_width(*text) <= width;
    }
    if (all_fit)
        return shortened;
    struct arena scratch = {0};
    struct name *names = ARENA_ARRAY(&scratch, struct name, texts->count + 1);
    for (int i = 0; i < texts->count; i++)
        names[i] = (struct name){.text = texts->items[i], .short_text = texts->items[i], .index = i};
    link_names(names, texts->count);
    for (int i = 0; i < texts->count; i++)
        if (text_width(names[i].text) > width)
            names[i].short_text = shorten(arena, names, i, width);
    number_alike(arena, names, texts->count, width);
    for (int i = 0; i < texts->count; i++)
        shortened.items[names[i].index] = names[i].short_text;
    arena_free(&scratch);
    return shortened;
}
