#include "export/spans.h"

enum { FAINTEST_DRAWN = 64 };

static float row_start(const struct shading *shading, const struct plane *plane, int row)
{
    return plane->at_origin + plane->along_y * ((float)row + 0.5F - shading->origin.y);
}

/* A coordinate that is not finite gives the last texel. */
static size_t repeat(float coordinate, uint32_t size)
{
    return (uint32_t)lesser((coordinate - floorf(coordinate)) * (float)size, (float)(size - 1));
}

static uint32_t texel_at(const struct sheet *sheet, float u, float v)
{
    const uint8_t *line = sheet->pixels + repeat(v, sheet->height) * sheet->stride;
    const size_t column = repeat(u, sheet->width);
    return sheet->is_16_bit ? pc_colour(load_u16(line + 2 * column)) : load_u32(line + 4 * column);
}

void spans_draw_plainly(struct canvas *canvas, const struct shading *shading,
                        const struct spans *spans)
{
    for (int i = 0, row = spans->top; i < spans->count; i++, row++) {
        const float depth_at = row_start(shading, &shading->depth, row);
        const float u_at = row_start(shading, &shading->u, row);
        const float v_at = row_start(shading, &shading->v, row);
        for (int column = spans->lefts[i]; column < spans->rights[i]; column++) {
            const size_t at = (size_t)row * PREVIEW_WIDTH + (size_t)column;
            const float x = (float)column + (0.5F - shading->origin.x);
            const float depth = depth_at + shading->depth.along_x * x;
            if (!(depth > canvas->depths[at]))
                continue;
            const uint32_t colour = !shading->sheet
                                        ? shading->colour
                                        : texel_at(shading->sheet, u_at + shading->u.along_x * x,
                                                   v_at + shading->v.along_x * x);
            if (colour >> 24 < FAINTEST_DRAWN)
                continue;
            canvas->depths[at] = depth;
            store_u32(canvas->pixels + 4 * at,
                      ((colour & 0xFF00FF) * shading->light >> 8 & 0xFF00FF) |
                          ((colour & 0xFF00) * shading->light >> 8 & 0xFF00) | 0xFF000000);
        }
    }
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

/* Eight pixels' worth, for C's own operators. */
typedef uint32_t words __attribute__((vector_size(4 * SPAN_STEP)));
typedef int32_t ints __attribute__((vector_size(4 * SPAN_STEP)));
typedef uint16_t halves __attribute__((vector_size(4 * SPAN_STEP)));

AVX2 static inline words repeat_eight(__m256 coordinates, uint32_t size)
{
    const __m256 texels = (coordinates - _mm256_floor_ps(coordinates)) * (float)size;
    return (words)_mm256_cvttps_epi32(_mm256_min_ps(texels, _mm256_set1_ps((float)(size - 1))));
}

AVX2 static inline words gather(const uint8_t *bytes, words offsets)
{
    return (words)_mm256_i32gather_epi32((const int *)bytes, (__m256i)offsets, 1);
}

AVX2 static inline words eight_texels(const struct sheet *sheet, __m256 u, __m256 v)
{
    const words lines = repeat_eight(v, sheet->height) * (uint32_t)sheet->stride;
    const words columns = repeat_eight(u, sheet->width);
    if (!sheet->is_16_bit)
        return gather(sheet->pixels, lines + 4 * columns);
    /* Four bytes are read, so all but a row's first word come with the one before. */
    const words before = (words)(columns != 0) & 1;
    const words word =
        gather(sheet->pixels, lines + 2 * (columns - before)) >> 16 * before & 0xFFFF;
    return PC_COLOUR(word);
}

AVX2 static inline words light_eight(words colours, uint16_t light)
{
    const halves red_blue = ((halves)colours & 0xFF) * light >> 8;
    const halves green = ((halves)colours >> 8) * light & 0xFF00;
    return (words)(red_blue | green) | 0xFF000000;
}

/* The copies let the compiler see that drawing changes neither. */
AVX2 static void draw_by_eights(struct canvas *canvas, const struct shading *given,
                                const struct spans *spans)
{
    const struct shading shading = *given;
    const struct sheet sheet = shading.sheet ? *shading.sheet : (struct sheet){0};
    for (int i = 0, row = spans->top; i < spans->count; i++, row++) {
        const float depth_at = row_start(&shading, &shading.depth, row);
        const int right = spans->rights[i];
        int column = spans->lefts[i];
        do {
            const size_t at = (size_t)row * PREVIEW_WIDTH + (size_t)column;
            const ints columns = (ints){0, 1, 2, 3, 4, 5, 6, 7} + column;
            const __m256 x = _mm256_cvtepi32_ps((__m256i)columns) + (0.5F - shading.origin.x);
            const __m256 depths = depth_at + shading.depth.along_x * x;
            const __m256 old_depths = _mm256_loadu_ps(&canvas->depths[at]);
            ints drawn = (columns < right) & (depths > old_depths);
            if (!_mm256_movemask_ps((__m256)drawn))
                continue;
            const words colours =
                !shading.sheet
                    ? (words){0} + shading.colour
                    : eight_texels(&sheet,
                                   row_start(&shading, &shading.u, row) + shading.u.along_x * x,
                                   row_start(&shading, &shading.v, row) + shading.v.along_x * x);
            drawn &= (ints)(colours >> 24) >= FAINTEST_DRAWN;
            float *pixels = (float *)(canvas->pixels + 4 * at);
            _mm256_storeu_ps(&canvas->depths[at],
                             _mm256_blendv_ps(old_depths, depths, (__m256)drawn));
            _mm256_storeu_ps(pixels,
                             _mm256_blendv_ps(_mm256_loadu_ps(pixels),
                                              (__m256)light_eight(colours, (uint16_t)shading.light),
                                              (__m256)drawn));
        } while ((column += SPAN_STEP) < right);
    }
}
#endif

void spans_draw(struct canvas *canvas, const struct shading *shading, const struct spans *spans)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        draw_by_eights(canvas, shading, spans);
        return;
    }
#endif
    spans_draw_plainly(canvas, shading, spans);
}
