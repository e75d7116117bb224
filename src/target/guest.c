#include "mitibench/guest.h"
const char *guest_obstacle(struct arena *arena, const struct plan *plan)
{
    (void)arena, (void)plan;
    return "This build has no guests.";
}
bool guest_is_emulated(const struct plan *plan)
{
    return plan != NULL;
}
bool guest_launch(struct arena *arena, const struct guest_boot *boot, struct launch *launch,
                  struct error *err)
{
    (void)arena, (void)boot, (void)launch;
    return error_refuse(err, "this build has no guests");
}
