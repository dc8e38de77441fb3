/* How the sectors of a data track are stored, as their content shows. */
#ifndef ARCHIVE_DISC_SECTOR_FORM_H
#define ARCHIVE_DISC_SECTOR_FORM_H

#include "archive/disc/sector.h"
#include "base/source.h"

enum { FIRST_VOLUME_SECTOR = 16 };

struct sector_form {
    uint32_t size;    /* with any subchannels */
    uint32_t data_at; /* where the 2048 bytes of user data start */
    bool has_volume;  /* an ISO 9660 descriptor stands in its place */
};

/* By the volume descriptor of the track at `start`, else by its sync patterns, else by
 * `stated_size`. Fails only where reading does. */
bool sector_form_find(const struct source *file, uint64_t start, uint32_t stated_size,
                      struct sector_form *form, struct error *error);

/* The size of a stored sector without its subchannels. */
uint32_t sector_form_bare_size(uint32_t stored_size);

static inline bool sector_form_is_mode2(struct sector_form form)
{
    return form.data_at == SECTOR_SUBHEADER || form.data_at == SECTOR_HEADER + SECTOR_SUBHEADER;
}

/* `kept` bytes of each `stride`, from `skipped` on. A last sector that is cut is left out. */
const struct source *sectors_select(struct arena *arena, const struct source *sectors,
                                    uint32_t stride, uint32_t skipped, uint32_t kept);

#endif
