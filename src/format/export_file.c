/* Where an export is written, and what it may replace there. */
#include "format.h"
#include "native/csv_columns.h"
#include "native/csv_properties.h"

#include "mitibench/file.h"
#include "mitibench/regex.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Holds the fingerprint of what we wrote, so that an export that someone has edited is no longer ours. */
#define WRITTEN_ATTRIBUTE "user.mitibench.export"

static bool is_our_markdown(const char *text)
{
    static struct regex *start, *end;
    regex_fixed(&start, "\\A# .*\\n\\n(?:[^#].*\\n\\n)?## Conclusion\\n");
    regex_fixed(&end, "\\n\\nWritten by mitibench \\S+\\n\\z");
    return regex_matches(start, text) && regex_matches(end, text);
}

/* Of a release that wrote no conclusion. */
static bool is_our_earlier_markdown(char *text)
{
    static struct regex *start, *section;
    regex_fixed(&start, "\\A# .*\\n\\n## ");
    regex_fixed(&section,
                "\\A## (?:Overall cost|Warnings|What differs|State read back|Cost by category|Means|"
                "Wins and losses|Systems|Runs|Results)\\z");
    if (!regex_matches(start, text) || !strstr(text, "\n## Results\n\n### ") ||
        !strstr(text, "\n| Configuration | Value | Verdict |\n") || !text_ends(text, " |\n\n"))
        return false;
    for (const char *line = text_next_line(&text); line; line = text_next_line(&text))
        if (text_starts(line, "## ") && !regex_matches(section, line))
            return false;
    return true;
}

/* Phoronix Test Suite writes the same layout, but knows no toggles. */
static bool is_our_pts_text(const char *text)
{
    static struct regex *start, *end;
    regex_fixed(&start, "\\A.*\\n.*\\n\\n\\n.*: \\n\\n\\t.*\\n\\n\\t.*\\bToggles: ");
    regex_fixed(&end, "(?: \\|=*+|FAILED)\\n\\z");
    return regex_matches(start, text) && regex_matches(end, text);
}

static bool starts_with_csv_columns(struct arena *arena, const char *text, int count)
{
    const struct strings columns = {(const char **)csv_column_names, count, count};
    return text_starts(text, arena_printf(arena, "%s\n", strings_join(arena, &columns, ",")));
}

static bool starts_with_whole_csv_header(struct arena *arena, const char *text)
{
    const struct strings cells = text_split(arena, arena_copy_bytes(arena, text, strcspn(text, "\n")), ",");
    for (int i = 0; i < cells.count; i++) {
        struct csv_property property;
        if (i < CSV_COLUMN_COUNT ? !text_equal(cells.items[i], csv_column_names[i])
                                 : !csv_property_from_header(arena, cells.items[i], &property))
            return false;
    }
    return cells.count >= CSV_COLUMN_COUNT && text[strcspn(text, "\r\n")] == '\n';
}

/* With or without the last columns, which earlier releases lack. */
static bool is_our_csv(struct arena *arena, const char *text)
{
    return starts_with_whole_csv_header(arena, text) || starts_with_csv_columns(arena, text, CSV_SCHEDULE) ||
           starts_with_csv_columns(arena, text, CSV_LAYOUT) ||
           starts_with_csv_columns(arena, text, CSV_BASELINE_NUMBER) ||
           starts_with_csv_columns(arena, text, CSV_HOST);
}

static bool looks_like_ours(struct arena *arena, char *text)
{
    static struct regex *json, *xml, *html;
    regex_fixed(&json, "\\A\\{\\n \"format\": \\d+,\\n \"session\": \\{\\n  \"id\": ");
    regex_fixed(&xml,
                "\\A<\\?xml.*\\n<PhoronixTestSuite>\\n(?:.*\\n){3} *<TestClient>mitibench</TestClient>");
    regex_fixed(&html, "<p>Written by mitibench [^<]*</p></footer>\\n</body>\\n</html>\\n\\z");
    return is_our_csv(arena, text) || regex_matches(json, text) || regex_matches(xml, text) ||
           regex_matches(html, text) || is_our_pts_text(text) || is_our_markdown(text) ||
           is_our_earlier_markdown(text);
}

/* A copy, or a file on a file system without attributes, is judged by its text. */
static const char *judge_content(const char *path)
{
    struct arena scratch = {0};
    struct error ignored;
    char written[32] = "";
    const char *reason = NULL;
    if (getxattr(path, WRITTEN_ATTRIBUTE, written, sizeof written - 1) > 0) {
        if (!text_equal(written, file_fingerprint(&scratch, path)))
            reason = "was changed after it was exported";
    } else {
        char *text = file_read(&scratch, path, (size_t)IMPORT_MAX_MIB * MIB, NULL, &ignored);
        if (!text || !looks_like_ours(&scratch, text))
            reason = "is not an earlier export";
    }
    arena_free(&scratch);
    return reason;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* /dev/stdout and its like lead to a plain file when the shell has opened one for us. */
static bool is_stream(const char *path, const struct stat *target)
{
    struct stat link, output;
    if (!S_ISREG(target->st_mode))
        return true;
    if (lstat(path, &link) != 0 || !S_ISLNK(link.st_mode))
        return false;
    return text_starts(path, "/dev/fd/") || text_starts(path, "/proc/self/fd/") ||
           text_equal(path, "/dev/stderr") ||
           (fstat(STDOUT_FILENO, &output) == 0 && is_same_file(&output, target));
}

const char *export_why_unavailable(const char *path, const struct strings *inputs)
{
    struct stat target, input;
    if (stat(path, &target) != 0 || is_stream(path, &target))
        return NULL;
    EACH (name, *inputs)
        if (stat(*name, &input) == 0 && is_same_file(&input, &target))
            return "is an input of this export";
    /* access() alone would let root through. */
    if (!(target.st_mode & S_IWUSR) || access(path, W_OK) != 0)
        return "is read-only";
    return target.st_size ? judge_content(path) : NULL;
}

static bool append(const char *path, const char *bytes, size_t length, struct error *err)
{
    FILE *stream = fopen(path, "ae");
    if (!stream)
        return error_system(err, "cannot write %s", path);
    const bool written = fwrite(bytes, 1, length, stream) == length;
    const bool closed = fclose(stream) == 0;
    return (written && closed) || error_system(err, "cannot write %s", path);
}

static bool replace(const char *path, const char *bytes, size_t length, struct error *err)
{
    if (!file_replace(path, bytes, length, err))
        return false;
    struct arena scratch = {0};
    const char *fingerprint = file_fingerprint(&scratch, path);
    if (fingerprint)
        lsetxattr(path, WRITTEN_ATTRIBUTE, fingerprint, strlen(fingerprint), 0);
    arena_free(&scratch);
    return true;
}

bool export_save(const char *path, const char *bytes, size_t length, struct error *err)
{
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        return replace(path, bytes, length, err);
    if (stat(path, &status) != 0 || is_stream(path, &status))
        return append(path, bytes, length, err);
    /* The link stays, and the file that it leads to is replaced. */
    char *target = realpath(path, NULL);
    const bool saved =
        target ? replace(target, bytes, length, err) : error_system(err, "cannot write %s", path);
    free(target);
    return saved;
}
