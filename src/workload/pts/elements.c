/* Reads one of Phoronix Test Suite's small XML files into a tree. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/xml.h"

#include <sys/stat.h>

static const char SECTIONS[] =
    "TestInformation TestProfile TestSettings Default Option Menu Entry ResultsParser "
    "SystemMonitor ImageParser Options Installation";

struct tree {
    struct arena arena;
    VECTOR(json_t *) open; /* the sections, the root first */
    const char *leaf;      /* the element whose text is being read */
};

static enum xml_step open_element(void *context, const struct xml_element *element, struct error *err)
{
    struct tree *tree = context;
    if (element->depth == 1 && !text_equal(element->name, "PhoronixTestSuite")) {
        error_fail(err, "its root is not <PhoronixTestSuite>");
        return XML_STEP_FAIL;
    }
    if (element->depth == 1)
        return XML_STEP_ENTER;
    if (!text_has_word(SECTIONS, element->name)) {
        tree->leaf = arena_copy(&tree->arena, element->name);
        return XML_STEP_READ_EXACT_TEXT;
    }
    json_t *parent = tree->open.items[tree->open.count - 1], *section = json_object();
    if (!json_object_get(parent, element->name))
        json_put(parent, element->name, json_array());
    json_array_append_new(json_object_get(parent, element->name), section);
    *VECTOR_ADD(&tree->arena, tree->open) = section;
    return XML_STEP_ENTER;
}

static bool close_element(void *context, int depth, const char *text, struct error *err)
{
    struct tree *tree = context;
    (void)depth, (void)err;
    if (text)
        json_put_text(tree->open.items[tree->open.count - 1], tree->leaf, text);
    else
        tree->open.count--;
    return true;
}

bool pts_is_plain_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

json_t *pts_elements_read(const char *path, struct error *err)
{
    static const struct xml_handler handler = {open_element, close_element};
    if (!pts_is_plain_file(path)) {
        error_fail(err, "%s is missing; install the test again", path);
        return NULL;
    }
    struct tree tree = {0};
    json_t *root = json_object();
    size_t length;
    *VECTOR_ADD(&tree.arena, tree.open) = root;
    const char *bytes = file_read(&tree.arena, path, MIB, &length, err);
    const bool is_read =
        bytes && (xml_read(bytes, length, &handler, &tree, err) || error_prefix(err, "%s", path));
    arena_free(&tree.arena);
    if (is_read)
        return root;
    json_decref(root);
    return NULL;
}

const json_t *pts_section(const json_t *parent, const char *name)
{
    return json_array_get(json_object_get(parent, name), 0);
}

const char *pts_exact_text(struct arena *arena, const json_t *section, const char *name)
{
    return text_or(json_copy_text(arena, section, name), NULL);
}

const char *pts_text(struct arena *arena, const json_t *section, const char *name)
{
    return text_or(text_trim(arena_copy(arena, text_or(json_text(section, name), ""))), NULL);
}
