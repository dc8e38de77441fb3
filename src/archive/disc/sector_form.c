#include "archive/disc/sector_form.h"

enum { Q_SUBCHANNEL = 16 };
enum { MODE1_DATA = SECTOR_HEADER, MODE2_DATA = SECTOR_HEADER + SECTOR_SUBHEADER };
enum { BATCH_SECTORS = 28 };

/* In rising order of where the descriptor lies, so that a packed image is read forwards. */
static const struct sector_form forms[] = {
    {SECTOR_DATA, 0, true},
    {SECTOR_DATA + SECTOR_SUBHEADER, SECTOR_SUBHEADER, true},
    {SECTOR_DATA + SECTOR_SUBCHANNELS, 0, true},
    {SECTOR_MODE2, SECTOR_SUBHEADER, true},
    {SECTOR_RAW, MODE1_DATA, true},
    {SECTOR_RAW, MODE2_DATA, true},
    {SECTOR_RAW + Q_SUBCHANNEL, MODE1_DATA, true},
    {SECTOR_RAW + Q_SUBCHANNEL, MODE2_DATA, true},
    {SECTOR_MODE2 + SECTOR_SUBCHANNELS, SECTOR_SUBHEADER, true},
    {SECTOR_WITH_SUBCHANNELS, MODE1_DATA, true},
    {SECTOR_WITH_SUBCHANNELS, MODE2_DATA, true},
};

uint32_t sector_form_bare_size(uint32_t stored_size)
{
    if (stored_size == SECTOR_DATA + SECTOR_SUBCHANNELS ||
        stored_size == SECTOR_MODE2 + SECTOR_SUBCHANNELS)
        return stored_size - SECTOR_SUBCHANNELS;
    return stored_size > SECTOR_RAW ? SECTOR_RAW : stored_size;
}

static struct sector_form form_without_volume(struct span head, uint32_t stated_size)
{
    struct sector_form form = {stated_size, 0, false};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const bool is_raw = forms[i].data_at >= MODE1_DATA;
        if (is_raw && sector_has_sync(head) && sector_has_sync(span_from(head, forms[i].size)))
            form.size = forms[i].size;
    }
    const uint32_t bare_size = sector_form_bare_size(form.size);
    if (bare_size == SECTOR_RAW)
        form.data_at = span_u8(head, SECTOR_MODE_AT) == 1 ? MODE1_DATA : MODE2_DATA;
    else if (bare_size == SECTOR_MODE2 || bare_size == SECTOR_DATA + SECTOR_SUBHEADER)
        form.data_at = SECTOR_SUBHEADER;
    return form;
}

bool sector_form_find(const struct source *file, uint64_t start, uint32_t stated_size,
                      struct sector_form *form, struct error *error)
{
    enum { FIRST = FIRST_VOLUME_SECTOR * SECTOR_DATA, MAGIC_AT = 1 };
    uint8_t bytes[(FIRST_VOLUME_SECTOR + 1) * SECTOR_WITH_SUBCHANNELS - FIRST];
    struct span got;
    if (!source_peek(file, start + FIRST, bytes, sizeof bytes, &got, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const size_t at = FIRST_VOLUME_SECTOR * forms[i].size + forms[i].data_at - FIRST;
        *form = forms[i];
        if (span_matches(got, at + MAGIC_AT, "CD001", 5) && span_has(got, at, SECTOR_DATA))
            return true;
    }
    if (!source_peek(file, start, bytes, SECTOR_WITH_SUBCHANNELS + SECTOR_HEADER, &got, error))
        return false;
    *form = form_without_volume(got, stated_size);
    return true;
}

struct selection {
    struct source source;
    const struct source *sectors;
    uint32_t stride, skipped, kept;
};

static bool read_selection(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                           struct error *error)
{
    const struct selection *self = (const struct selection *)source;
    uint8_t batch[BATCH_SECTORS * SECTOR_WITH_SUBCHANNELS];
    while (length) {
        size_t passed = (size_t)(at % self->kept);
        const size_t count =
            min_size((passed + length - 1) / self->kept + 1, sizeof batch / self->stride);
        if (!source_read(self->sectors, at / self->kept * self->stride, batch, count * self->stride,
                         error))
            return false;
        for (size_t i = 0; i < count; i++, passed = 0) {
            const size_t part = min_size(self->kept - passed, length);
            memcpy(out, batch + i * self->stride + self->skipped + passed, part);
            out += part;
            at += part;
            length -= part;
        }
    }
    return true;
}

const struct source *sectors_select(struct arena *arena, const struct source *sectors,
                                    uint32_t stride, uint32_t skipped, uint32_t kept)
{
    if (kept == stride)
        return sectors;
    struct selection *made = ARENA_NEW(arena, struct selection, 1);
    *made = (struct selection){{.size = sectors->size / stride * kept, .read = read_selection},
                               sectors,
                               stride,
                               skipped,
                               kept};
    return &made->source;
}
