/* Gives each arm its baseline. */
#include "mitibench/session.h"

/* The first arm from `first` on that has this one's parameters; it may be the arm itself. */
static int find_twin(const struct configuration *arms, int first, int arm)
{
    int twin = first;
    while (twin < arm && !configurations_have_same_parameters(&arms[twin], &arms[arm]))
        twin++;
    return twin;
}

/* Where toggles vary beside parameters, a cost is the toggles' alone, at each value. Otherwise it is against
 * the first arm. */
static void pair_on_one_machine(struct session *session, int first, int end)
{
    const struct configuration *arms = session->configurations.items;
    bool has_twins = false;
    for (int arm = first; arm < end; arm++)
        has_twins = has_twins || find_twin(arms, first, arm) != arm;
    for (int arm = first; arm < end; arm++) {
        const int baseline = has_twins ? find_twin(arms, first, arm) : first;
        if (baseline != arm)
            *VECTOR_ADD(&session->arena, session->pairs) = (struct arm_pair){baseline, arm};
    }
}

void session_pair_arms(struct session *session)
{
    const struct configuration *arms = session->configurations.items;
    session->pairs = (struct arm_pairs){0};
    for (int first = 0, end = 0; first < session->configurations.count; first = end) {
        while (end < session->configurations.count && text_equal(arms[end].host, arms[first].host))
            end++;
        pair_on_one_machine(session, first, end);
    }
}
