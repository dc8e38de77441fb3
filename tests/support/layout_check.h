/* Compares the layout that a model's info.json reports with the one that it was written in. */
#ifndef SUPPORT_LAYOUT_CHECK_H
#define SUPPORT_LAYOUT_CHECK_H

#include "support/support.h"
#include "writer/layout.h"

/* One line for each field that differs, or "". Answers that decode alike count as equal. */
const char *layout_differences(const struct written_layout *written, const char *folder);

#endif
