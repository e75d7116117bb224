/* The `subjects` of the JSON report. Its keys are public: add to them, and keep these. */
#include "../format.h"

#include "mitibench/top_session.h"

static void add_session(json_t *list, const struct session *session, const char *history_folder)
{
    struct arena scratch = {0};
    struct calibrations calibrations = {0};
    if (history_folder) {
        const struct history history = history_at(&scratch, history_folder);
        calibrations = calibrations_load(&scratch, &history, &session->machine, false);
    }
    EACH (subject, session->subjects) {
        const struct in_force in_force =
            subject_in_force(&scratch, subject, &session->machine, &calibrations);
        json_t *object = subject_to_json(subject);
        json_put(object, "session", session->id ? json_integer(session->id) : json_null());
        json_put(object, "in_force", export_in_force(&in_force));
        json_array_append_new(list, object);
    }
    arena_free(&scratch);
}

json_t *export_subjects(const struct comparison *comparison)
{
    json_t *list = NULL;
    EACH (session, comparison->sessions) {
        if ((*session)->kind != SESSION_TOP)
            continue;
        if (!list)
            list = json_array();
        add_session(list, *session, comparison->options.history_folder);
    }
    return list;
}
