/* The headers of PlayStation executables and of CodeWarrior overlays. */
#include "base/text.h"
#include "media/format.h"

struct header_field {
    const char *name;
    uint32_t offset;
};

static const struct header {
    const char *magic, *name;
    struct header_field numbers[5], text;
    uint32_t text_bytes;
} headers[] = {
    {"PS-X EXE",
     "PS-X EXE",
     {{"entry", 0x10}, {"gp", 0x14}, {"load_address", 0x18}, {"text_size", 0x1C}, {"stack", 0x30}},
     {"marker", 0x4C},
     0xB4},
    {"MWo1",
     "MWo1 overlay",
     {{"id", 4}, {"load_address", 8}, {"text_size", 0xC}, {"data_size", 0x10}},
     {"name", 0x20},
     0x20},
};

static const struct header *find_header(struct span head, struct error *error)
{
    for (const struct header *header = headers; header < headers + COUNT_OF(headers); header++) {
        if (!span_matches(head, 0, header->magic, strlen(header->magic)))
            continue;
        if (head.size < header->text.offset)
            fail(error, CAUSE_TRUNCATED, "the %s header is cut short", header->name);
        return header;
    }
    return NULL;
}

bool executable_probe(struct probe *probe)
{
    probe->kind = KIND_DATA;
    return find_header(probe->head, &probe->problem) != NULL;
}

bool executable_decode(struct decode *decode, struct error *error)
{
    struct report *report = &decode->asset->report;
    uint8_t bytes[PROBE_BYTES];
    struct span head;
    if (!source_peek(decode->source, 0, bytes, sizeof bytes, &head, error))
        return false;
    const struct header *header = find_header(head, error);
    if (!header)
        return fail(error, CAUSE_MALFORMED, "it has no executable's header");
    report_text(report, "header", header->name);
    for (size_t i = 0; i < COUNT_OF(header->numbers) && header->numbers[i].name; i++)
        report_count(report, header->numbers[i].name, span_u32(head, header->numbers[i].offset));
    report_text(
        report, header->text.name,
        text_of_field(decode->scratch, span_slice(head, header->text.offset, header->text_bytes)));
    return true;
}
