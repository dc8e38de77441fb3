#include "repack/pictures/palettes.h"

#include "repack/pictures/colours.h"
#include "repack/pictures/quantise.h"

enum { WORD_BITS = 16, WORD_VALUES = 1 << WORD_BITS, CELLS_A_WORD = 4 };

/* How an entry is used by texels that are not being painted. A faint use is under an upper layer,
 * or in the margin of a tile that is not being edited. */
enum use { USE_NONE, USE_FAINT, USE_TAKEN /* only within recolour() */, USE_KEPT };

enum { CELL_WISHED = 1, CELL_PAINTED = 2 /* through an earlier palette */ };

struct granting {
    struct canvas *canvas;
    const struct users *users;
    uint8_t *marks;   /* by cell */
    uint32_t *counts; /* by word; zero between uses */
    /* Of the palette at hand. */
    const struct wish *wishes;
    size_t count;
    uint32_t first_entry, index_bits;
    struct word_set entries;
    enum use uses[MOST_ENTRIES];
};

static uint32_t index_at(const struct granting *job, uint32_t cell)
{
    return cell == NO_CELL ? 0 : cell_load(job->canvas->out, cell, job->index_bits);
}

static uint32_t entry_cell(const struct granting *job, size_t index)
{
    return job->first_entry + CELLS_A_WORD * (uint32_t)index;
}

static bool is_wished(const struct granting *job, uint32_t cell)
{
    return cell != NO_CELL && job->marks[cell] & CELL_WISHED;
}

static bool is_fixed(const struct granting *job, const struct wish *wish)
{
    return job->canvas->setters[wish->cell];
}

static bool has_old_index(const struct granting *job, const struct wish *wish)
{
    return index_at(job, wish->cell) ==
           cell_load(job->canvas->stored.data, wish->cell, job->index_bits);
}

static bool has_palette(const struct granting *job, const struct user *user)
{
    return user->tile.palette.data == job->wishes->tile->palette.data;
}

static bool is_shared(const struct granting *job)
{
    const struct tile *only = NULL;
    for (size_t i = 0; i < job->users->count; i++) {
        const struct user *user = &job->users->items[i];
        if (!user->picture || !has_palette(job, user))
            continue;
        if (only && !tiles_coincide(only, &user->tile))
            return true;
        only = &user->tile;
    }
    return job->users->is_incomplete;
}

static void note_use(struct granting *job, uint32_t cell, enum use use)
{
    enum use *known = &job->uses[index_at(job, cell)];
    if (!is_wished(job, cell) && use > *known)
        *known = use;
}

static void note_tile(struct granting *job, const struct tile *tile, enum use use)
{
    for (uint32_t row = 0; row < tile->height; row++) {
        for (uint32_t column = 0; column < tile->width; column++) {
            const uint32_t upper = tile_cell(job->canvas, tile, tile->upper_layer, column, row);
            if (tile->upper_layer)
                note_use(job, upper, use);
            const bool is_covered =
                is_wished(job, upper) ||
                (tile->upper_layer &&
                 alpha_of(job->entries.colours[index_at(job, upper)]) == OPAQUE);
            note_use(job, tile_cell(job->canvas, tile, tile->page, column, row),
                     is_covered ? USE_FAINT : use);
        }
    }
}

static void find_uses(struct granting *job)
{
    const uint16_t *setters = job->canvas->setters;
    for (size_t i = 0; i < MOST_ENTRIES; i++)
        job->uses[i] = i >= job->entries.count || setters[entry_cell(job, i)] ? USE_KEPT : USE_NONE;
    for (size_t i = 0; i < job->users->count; i++) {
        const struct user *user = &job->users->items[i];
        if (has_palette(job, user))
            note_tile(job, &user->tile,
                      user->picture || user->is_in_edited_atlas ? USE_KEPT : USE_FAINT);
    }
    for (const struct wish *wish = job->wishes; wish < job->wishes + job->count; wish++)
        if (is_fixed(job, wish) && !(job->marks[wish->cell] & CELL_PAINTED))
            job->uses[index_at(job, wish->cell)] = USE_KEPT;
}

/* Gives each free entry the mean of the wishes of its texels, among those that count. */
static void recolour(struct granting *job,
                     bool (*counts)(const struct granting *, const struct wish *))
{
    struct colour_sum sums[MOST_ENTRIES] = {0};
    uint16_t words[MOST_ENTRIES] = {0};
    const uint8_t stp_alpha = job->entries.stp_alpha;
    for (const struct wish *wish = job->wishes; wish < job->wishes + job->count; wish++) {
        if (!counts(job, wish))
            continue;
        const uint32_t index = index_at(job, wish->cell);
        colour_add(&sums[index], psx_colour(wish->word, stp_alpha), wish->word != 0);
        words[index] = wish->word ? wish->word : words[index];
        job->uses[index] = job->uses[index] == USE_KEPT ? USE_KEPT : USE_TAKEN;
    }
    for (size_t i = 0; i < job->entries.count; i++) {
        if (job->uses[i] != USE_TAKEN)
            continue;
        const uint32_t mean = colour_mean(&sums[i], alpha_of(psx_colour(words[i], stp_alpha)));
        word_set_put(&job->entries, i, psx_word(mean, stp_alpha, words[i]));
        job->uses[i] = USE_KEPT;
    }
}

/* Whether new entries alone would grant the wish of every texel that has its old index. */
static bool is_recolouring(const struct granting *job)
{
    const struct wish *firsts[MOST_ENTRIES] = {0};
    for (const struct wish *wish = job->wishes; wish < job->wishes + job->count; wish++) {
        if (!has_old_index(job, wish))
            continue;
        const uint32_t index = index_at(job, wish->cell);
        firsts[index] = firsts[index] ? firsts[index] : wish;
        if (wish->word !=
            (job->uses[index] == USE_KEPT ? job->entries.words[index] : firsts[index]->word))
            return false;
    }
    return true;
}

static bool has_texels_in_other_palettes(const struct granting *job)
{
    for (size_t i = 0; i < job->users->count; i++) {
        const struct user *user = &job->users->items[i];
        const struct tile *tile = &user->tile;
        if (!user->picture || has_palette(job, user) ||
            tile->page->pixels != job->wishes->tile->page->pixels)
            continue;
        for (uint32_t row = 0; row < tile->height; row++)
            for (uint32_t column = 0; column < tile->width; column++)
                if (is_wished(job, tile_cell(job->canvas, tile, tile->page, column, row)))
                    return true;
    }
    return false;
}

/* Each new word takes the free entry that most of its texels have now, so that few indices move. */
static void place_words(struct granting *job, const struct word_set *chosen, size_t kept)
{
    const size_t room = job->entries.count;
    uint32_t *votes = ARENA_NEW(job->canvas->arena, uint32_t, chosen->count * room);
    bool is_placed[MOST_ENTRIES] = {0};
    for (const struct wish *wish = job->wishes; wish < job->wishes + job->count; wish++) {
        const uint32_t index = index_at(job, wish->cell);
        if (index < room)
            votes[colour_nearest(chosen->colours, chosen->count, wish->colour, 0) * room + index]++;
    }
    for (size_t placed = kept; placed < chosen->count; placed++) {
        uint64_t best = 0;
        size_t word = 0;
        size_t entry = 0;
        for (size_t k = kept; k < chosen->count; k++) {
            for (size_t i = 0; !is_placed[k] && i < room; i++) {
                const uint64_t score = 2 * (uint64_t)votes[k * room + i] + 1 + !job->uses[i];
                if (job->uses[i] != USE_KEPT && score > best) {
                    best = score;
                    word = k;
                    entry = i;
                }
            }
        }
        is_placed[word] = true;
        job->uses[entry] = USE_KEPT;
        word_set_put(&job->entries, entry, chosen->words[word]);
    }
}

static void renew_entries(struct granting *job)
{
    struct arena *arena = job->canvas->arena;
    struct word_set chosen = {.stp_alpha = job->entries.stp_alpha};
    struct word_count *wanted = NULL;
    size_t count = 0;
    find_uses(job);
    /* Indices that stay leave the other palettes' pictures as they were. */
    if (is_recolouring(job) && has_texels_in_other_palettes(job))
        recolour(job, has_old_index);
    recolour(job, is_fixed);
    for (size_t i = 0; i < job->entries.count; i++)
        if (job->uses[i] == USE_KEPT)
            word_set_put(&chosen, chosen.count, job->entries.words[i]);
    for (const struct wish *wish = job->wishes; wish < job->wishes + job->count; wish++)
        if (!is_fixed(job, wish) && !job->counts[wish->word]++)
            ARENA_PUSH(arena, wanted, count)->word = wish->word;
    for (size_t i = 0; i < count; i++) {
        wanted[i].count = job->counts[wanted[i].word];
        job->counts[wanted[i].word] = 0;
    }
    const size_t kept = chosen.count;
    quantise(arena, wanted, count, job->entries.count, &chosen);
    place_words(job, &chosen, kept);
    for (size_t i = 0; i < job->entries.count; i++)
        cell_store(job->canvas->out, entry_cell(job, i), WORD_BITS, job->entries.words[i]);
}

static size_t best_index(const struct granting *job, const struct wish *wish)
{
    const struct word_set *entries = &job->entries;
    const size_t old = index_at(job, wish->cell);
    if (old < entries->count && entries->words[old] == wish->word)
        return old;
    for (size_t i = 0; i < entries->count; i++)
        if (entries->words[i] == wish->word)
            return i;
    return colour_nearest(entries->colours, entries->count, wish->colour, old);
}

static bool grant(struct granting *job, const struct wish *wish)
{
    struct canvas *canvas = job->canvas;
    const uint32_t *colours = job->entries.colours;
    const size_t old = index_at(job, wish->cell);
    const size_t best = best_index(job, wish);
    const bool is_painted = job->marks[wish->cell] & CELL_PAINTED;
    const size_t index_setter = canvas->setters[wish->cell];
    const size_t entry_setter =
        old < job->entries.count ? canvas->setters[entry_cell(job, old)] : 0;
    const size_t rival = index_setter ? index_setter : entry_setter;
    /* An edited index or entry must give the very colour; other paint only the nearest. */
    const uint32_t expected =
        is_painted ? colours[best] : psx_colour(wish->word, job->entries.stp_alpha);
    const bool gives_way = wish->is_in_margin || (is_painted && wish->may_give_way);
    if (rival && !gives_way && !looks_same(colours[old], expected))
        return canvas_disagree(canvas, rival - 1, wish->painting);
    if (!index_setter) {
        cell_store(canvas->out, wish->cell, job->index_bits, (uint32_t)best);
        canvas->setters[wish->cell] = (uint16_t)(wish->painting + 1);
        job->marks[wish->cell] |= CELL_PAINTED;
    }
    return true;
}

static bool grant_palette(struct granting *job, bool *met_shared)
{
    const struct tile *tile = job->wishes->tile;
    job->first_entry = canvas_cell(job->canvas, tile->palette.data);
    job->index_bits = cell_bits(tile->page);
    job->entries = (struct word_set){.stp_alpha = tile->page->stp_alpha};
    for (size_t i = 0; i < tile->palette.size / 2; i++)
        word_set_put(&job->entries, i,
                     (uint16_t)cell_load(job->canvas->out, entry_cell(job, i), WORD_BITS));
    for (size_t i = 0; i < job->count; i++)
        job->marks[job->wishes[i].cell] |= CELL_WISHED;
    const bool must_stay = is_shared(job);
    if (!must_stay)
        renew_entries(job);
    for (const struct wish *wish = job->wishes; wish < job->wishes + job->count; wish++) {
        if (!grant(job, wish))
            return false;
        job->marks[wish->cell] &= (uint8_t)~CELL_WISHED;
        met_shared[wish->painting] |=
            must_stay && job->entries.colours[index_at(job, wish->cell)] !=
                             psx_colour(wish->word, job->entries.stp_alpha);
    }
    return true;
}

bool palettes_grant(struct canvas *canvas, const struct users *users, const struct wishes *wishes,
                    bool *met_shared)
{
    struct granting job = {canvas, users,
                           ARENA_NEW(canvas->arena, uint8_t, 2 * canvas->stored.size),
                           .counts = ARENA_NEW(canvas->arena, uint32_t, WORD_VALUES)};
    for (size_t first = 0; first < wishes->count; first += job.count) {
        job.wishes = wishes->items + first;
        job.count = 1;
        while (first + job.count < wishes->count &&
               job.wishes[job.count].tile->palette.data == job.wishes->tile->palette.data)
            job.count++;
        if (!grant_palette(&job, met_shared))
            return false;
    }
    return true;
}
