/* The bitstream of one frame of an STR movie, in versions 2 and 3. */
#ifndef MEDIA_MDEC_H
#define MEDIA_MDEC_H

#include "base/error.h"
#include "base/span.h"

enum { MDEC_HEADER_BYTES = 8, MDEC_SPARE_BYTES = 32 };

struct mdec_header {
    uint16_t id, quantizer, version;
};

struct mdec_header mdec_read_header(const uint8_t bytes[MDEC_HEADER_BYTES]);

/* Fails, naming what the frame is instead, unless mdec_decode() reads its kind. */
bool mdec_check_header(struct mdec_header header, uint32_t width, uint32_t height,
                       struct error *error);

/*
 * `bytes` has room for MDEC_SPARE_BYTES after its even `size`, and is overwritten. `out` gets the
 * planes of a frame of struct video; if it is NULL, the bitstream is only checked. False on damage.
 */
bool mdec_decode(uint8_t *bytes, size_t size, uint32_t width, uint32_t height, uint8_t *out);

void mdec_fill_black(uint32_t width, uint32_t height, uint8_t *out);

#endif
