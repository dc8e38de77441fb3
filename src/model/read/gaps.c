#include "model/read/gaps.h"

#include "base/limits.h"
#include "model/survey.h"

static bool explain_misfit(const struct layout *layout, struct gap gap, struct error *why)
{
    bool has_pins = false;
    for (enum field field = NO_FIELD; field < FIELD_COUNT; field++)
        has_pins |= layout->of[field].standing == PINNED;
    if (gap.misfit == too_many_records || gap.misfit == too_many_triangles ||
        gap.misfit == too_many_materials)
        return fail(why, CAUSE_LIMIT, "%s", gap.misfit);
    if (layout->of[gap.field].standing == STATED)
        return fail(why, CAUSE_MALFORMED, "%s", gap.misfit);
    return fail(why, CAUSE_UNRESOLVED, "%s does not fit this scene: %s (field %s)",
                has_pins ? "the layout file" : "the layout that was found", gap.misfit,
                fields[gap.field].name);
}

bool gap_explain(const struct layout *layout, struct gap gap, struct error *why)
{
    const struct field_info *info = &fields[gap.field];
    if (gap.misfit)
        return explain_misfit(layout, gap, why);
    switch (layout->of[gap.field].obstacle) {
    case TIED:
        return fail(why, CAUSE_UNRESOLVED,
                    "could not find %s, since two answers fit equally well (field %s)",
                    info->meaning, info->name);
    case OUT_OF_STEPS:
        return fail(why, CAUSE_LIMIT,
                    "could not find %s within the limit of %d solver steps (field %s)",
                    info->meaning, LIMIT_SOLVER_STEPS, info->name);
    case PIN_REFUSED:
        return fail(why, CAUSE_UNRESOLVED,
                    "the layout file says %s, and the stored data contradicts it (field %s)",
                    info->meaning, info->name);
    default:
        return fail(why, CAUSE_UNRESOLVED, "could not find %s (field %s)", info->meaning,
                    info->name);
    }
}

bool fields_are_known(const struct layout *layout, enum field first, enum field last,
                      struct error *why)
{
    const enum field open = open_among(layout, first, last);
    return !open || gap_explain(layout, (struct gap){open, NULL}, why);
}
