/* New content for the sub-blocks of a PAK. */
#include "support/archive_edits.h"

enum { BLOCKS = 5, MOST_PAYLOADS = 4, FIRST_RECORD = SECTOR + 4 };

struct design {
    struct block_design blocks[BLOCKS];
    struct bytes contents[BLOCKS][MOST_PAYLOADS];
    struct edited_file edits[BLOCKS * MOST_PAYLOADS];
    int edit_count;
};

static struct design random_design(struct rng *rng, int packed_percent)
{
    struct design design = {0};
    for (int b = 0; b < BLOCKS; b++) {
        design.blocks[b].count = rng_range(rng, b == 1, MOST_PAYLOADS);
        for (int i = 0; i < design.blocks[b].count; i++) {
            design.contents[b][i] = random_content(rng, 8);
            design.blocks[b].payloads[i] =
                (rng_chance(rng, packed_percent) ? packed_payload
                                                 : plain_payload)(design.contents[b][i]);
        }
    }
    return design;
}

static void add_edit(struct design *design, int block, int index, struct bytes bytes)
{
    design->contents[block][index] = bytes;
    design->edits[design->edit_count++] = (struct edited_file){raw_path(block, index), bytes};
}

static struct design edit_at_random(struct rng *rng, struct design design)
{
    for (int b = 0; b < BLOCKS; b++)
        for (int i = 0; i < design.blocks[b].count; i++)
            if (rng_chance(rng, 35))
                add_edit(&design, b, i, random_content(rng, 0));
    return design;
}

static void check_contents(const struct design *design)
{
    for (int b = 0; b < BLOCKS; b++) {
        for (int i = 0; i < design->blocks[b].count; i++)
            assert_bytes(read_at(raw_path(b, i)), design->contents[b][i]);
        assert_false(exists(raw_path(b, design->blocks[b].count)));
    }
}

DEFINE_TEST(every_form_of_pak_takes_edits_and_their_undoing)
{
    for (uint64_t seed = 0; seed < 240; seed++) {
        struct rng rng = {seed};
        struct design old = random_design(&rng, 50);
        const struct design new = edit_at_random(&rng, old);
        const struct bytes tail = bytes_of_text(rng_chance(&rng, 50) ? "trailing bytes" : "");
        struct bytes pak = write_pak(old.blocks, BLOCKS, seed / 4 % 2 ? 20 : 16, seed % 4);
        put_bytes(&pak, tail);
        open_bytes("a.pak", pak, NULL);
        assert_string_equal(repack("same", NULL, 0).notes, "");
        assert_bytes(load_file("same"), pak);
        repack("new", new.edits, new.edit_count);
        open_path("new", NULL);
        check_contents(&new);
        for (int b = 0; b < BLOCKS; b++)
            for (int i = 0; i < old.blocks[b].count; i++)
                add_edit(&old, b, i, old.contents[b][i]);
        repack("undone", old.edits, old.edit_count);
        open_path("undone", NULL);
        check_contents(&old);
        const struct bytes undone = load_file("undone");
        assert_bytes(part_of(undone, undone.size - tail.size, tail.size), tail);
    }
}

DEFINE_TEST(a_grown_pak_is_laid_out_like_a_new_one)
{
    for (uint64_t seed = 0; seed < 80; seed++) {
        struct rng rng = {seed};
        struct design design = random_design(&rng, 0);
        const int record_size = seed / 4 % 2 ? 20 : 16;
        open_bytes("a.pak", write_pak(design.blocks, BLOCKS, record_size, seed % 4), NULL);
        for (int b = 0; b < BLOCKS; b++) {
            for (int i = rng_range(&rng, 0, 2); i < design.blocks[b].count; i += 2) {
                const size_t size = design.contents[b][i].size + random_content(&rng, 1).size;
                add_edit(&design, b, i, filler(size));
                design.blocks[b].payloads[i] = plain_payload(filler(size));
            }
        }
        repack("out", design.edits, design.edit_count);
        const struct bytes out = load_file("out");
        const struct bytes wanted = write_pak(design.blocks, BLOCKS, record_size, seed % 4);
        assert_int_equal(out.size, wanted.size);
        assert_memory_equal(out.data, wanted.data, 8 + 4 * BLOCKS);
    }
}

DEFINE_TEST(a_block_that_fits_stays_and_the_others_keep_every_byte)
{
    static const size_t sizes[] = {0, 1, 2048, 3101, 4096};
    for (enum pak_form form = MULTIBLOC; form <= PRELOADED; form++) {
        const struct bytes pak = even_pak(form);
        open_bytes("a.pak", pak, NULL);
        for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
            const struct bytes out = edited("001/01/raw.bin", noise(1, sizes[i]));
            assert_int_equal(out.size, pak.size);
            const size_t record = 4 * SECTOR + 24;
            const size_t payload = 5 * (size_t)SECTOR;
            const size_t end = payload + (sizes[i] > 3101 || sizes[i] <= SECTOR ? 4096 : 3101);
            for (size_t at = 0; at < pak.size; at++)
                if ((at < record + 4 || at >= record + 20) && (at < payload || at >= end))
                    assert_int_equal(out.data[at], pak.data[at]);
        }
    }
}

DEFINE_TEST(sectors_that_an_edit_freed_are_used_again)
{
    for (enum pak_form form = MULTIBLOC; form <= PRELOADED_APART; form++) {
        open_bytes("a.pak", even_pak(form), NULL);
        open_bytes("b.pak", edited("001/01/raw.bin", filler(1)), NULL);
        assert_int_equal(edited("001/01/raw.bin", filler(4096)).size, even_pak(form).size);
    }
}

DEFINE_TEST(a_shrunk_leader_is_described_anew)
{
    const struct bytes payloads[] = {filler(5000), filler(10)};
    open_bytes("a.pak", write_simple_pak(payloads, 2, 20), NULL);
    assert_int_equal(get32(edited("000/00/raw.bin", filler(7)), 8), 4 | 1 << 16);
    open_bytes("b.pak", even_pak(PRELOADED), NULL);
    assert_int_equal(get32(edited("000/00/raw.bin", filler(7)), 8), 3 | (44 + 7) << 16);
}

DEFINE_TEST(an_emptied_pak_is_still_a_pak)
{
    for (int i = 0; i < 16; i++) {
        const struct block_design block = {{(i & 8 ? packed_payload : plain_payload)(filler(5000))},
                                           1};
        open_bytes("a.pak", write_pak(&block, 1, i & 4 ? 20 : 16, i % 4), NULL);
        open_bytes("b.pak", edited("000/00/raw.bin", filler(0)), NULL);
        assert_int_equal(read_at("000/00/raw.bin").size, 0);
    }
}

DEFINE_TEST(a_monobloc_may_be_out_of_order)
{
    struct bytes pak = even_pak(MONOBLOC);
    set32(&pak, 8, 7);
    set32(&pak, 16, 1);
    open_bytes("a.pak", pak, NULL);
    const struct edited_file files[] = {{"000/01/raw.bin", filler(7000)},
                                        {"002/01/raw.bin", filler(5000)}};
    repack("out", files, 2);
    open_path("out", NULL);
    assert_bytes(read_at("000/01/raw.bin"), filler(7000));
    assert_bytes(read_at("001/01/raw.bin"), filler(3101));
    assert_bytes(read_at("002/01/raw.bin"), filler(5000));
}

DEFINE_TEST(what_a_descriptor_cannot_hold_is_refused)
{
    for (enum pak_form form = PRELOADED; form <= PRELOADED_APART; form++) {
        open_bytes("a.pak", even_pak(form), NULL);
        edited("000/00/raw.bin", filler(65535 - 44));
        check_refusal("000/00/raw.bin", filler(65536 - 44), "can state only 65535");
    }
    struct bytes pak = even_pak(MULTIBLOC);
    set_number(&pak, 16, 2, 65535);
    set32(&pak, 7 * SECTOR + 4, 8);
    open_bytes("b.pak", pak, NULL);
    check_refusal("002/01/raw.bin", filler(5000), "can state only 134215680");
}

/* With the stream at `in` of the same buffer. An unread byte that is overwritten spoils it. */
static struct bytes unpack_in_place(struct bytes stream, size_t size, size_t in)
{
    uint8_t *buffer = NEW(uint8_t, size + in + stream.size + 18);
    memcpy(buffer + in, stream.data, stream.size);
    unsigned control = 1;
    for (size_t out = 0; out < size; control >>= 1) {
        if (control == 1)
            control = buffer[in++] | 0x100U;
        if (control & 1) {
            buffer[out++] = buffer[in++];
            continue;
        }
        const size_t token = buffer[in] + 256U * buffer[in + 1];
        in += 2;
        for (const size_t end = out + token % 16 + 3; out < end; out++)
            buffer[out] = token / 16 < out ? buffer[out - token / 16 - 1] : 0;
    }
    return bytes_of(buffer, size);
}

static struct bytes packed_pak(int record_size)
{
    struct bytes pak = write_pak(&(struct block_design){{packed_payload(filler(99))}, 1}, 1,
                                 record_size, MULTIBLOC);
    set_number(&pak, 6, 2, 2);
    set32(&pak, FIRST_RECORD + (record_size == 20 ? 0 : 4), 7);
    return pak;
}

DEFINE_TEST(the_overlap_is_enough_to_unpack_in_place)
{
    open_bytes("a.pak", packed_pak(20), NULL);
    for (int i = 0; i < 8; i++) {
        struct bytes plain = {0};
        put_zeros(&plain, i & 1 ? 50000 : 0);
        put_bytes(&plain, filler(i & 2 ? 90000 : 10));
        put_zeros(&plain, i & 4 ? 20000 : 0);
        const struct bytes out = edited("000/00/raw.bin", plain);
        const struct bytes stream = part_of(out, FIRST_RECORD + 20, get32(out, FIRST_RECORD + 4));
        const size_t room = plain.size + get32(out, FIRST_RECORD + 12);
        assert_int_equal(get32(out, FIRST_RECORD), 7);
        assert_in_range(room, stream.size + 4096, plain.size + plain.size / 8 + 4104);
        assert_bytes(unpack_in_place(stream, plain.size, room - stream.size), plain);
        assert_bytes(unpack_in_place(stream, plain.size, room - stream.size - 4096), plain);
        if (i == 3)
            assert_memory_not_equal(
                unpack_in_place(stream, plain.size, plain.size + 4096 - stream.size).data,
                plain.data, plain.size);
    }
    open_bytes("b.pak", packed_pak(16), NULL);
    assert_lacks(try_edit("000/00/raw.bin", filler(9000)).notes, "in place");
    assert_contains(try_edit("000/00/raw.bin", filler(90000)).notes, "in place");
    assert_int_equal(get32(load_file("out"), FIRST_RECORD + 4), 7);
}

static uint32_t checksum_of(struct bytes pak, int candidate)
{
    const size_t start = 4 * (size_t)(candidate % 3);
    const size_t ends[] = {8 + 4 * 3, SECTOR, pak.size};
    struct bytes copy = part_of(pak, 0, pak.size);
    set32(&copy, 0, 0);
    const uint32_t crc = eden_crc(part_of(copy, start, ends[candidate / 3 % 3] - start));
    return candidate < 9 ? crc : ~crc;
}

DEFINE_TEST(a_main_checksum_is_renewed_only_where_a_candidate_gives_it)
{
    struct bytes pak = even_pak(MULTIBLOC);
    open_bytes("a.pak", pak, NULL);
    assert_contains(try_edit("000/01/raw.bin", filler(9000)).notes, "the game may notice");
    assert_int_equal(get32(load_file("out"), 0), get32(pak, 0));
    for (int candidate = 0; candidate < 18; candidate++) {
        set32(&pak, 0, checksum_of(pak, candidate));
        open_bytes("a.pak", pak, NULL);
        assert_string_equal(try_edit("000/01/raw.bin", filler(9000)).notes, "");
        const struct bytes out = load_file("out");
        assert_int_not_equal(get32(out, 0), get32(pak, 0));
        assert_int_equal(get32(out, 0), checksum_of(out, candidate));
    }
}

DEFINE_TEST(damaged_neighbours_are_carried_over)
{
    struct bytes pak = even_pak(MULTIBLOC);
    pak.data[2 * SECTOR + 5] ^= 1;
    pak.size -= SECTOR;
    open_bytes("a.pak", pak, NULL);
    const struct bytes out = edited("000/00/raw.bin", filler(3000));
    const size_t rest = pak.size - 2 * (size_t)SECTOR;
    assert_int_equal(out.size, pak.size + SECTOR);
    assert_bytes(part_of(out, out.size - rest, rest), part_of(pak, pak.size - rest, rest));
    open_bytes("b.pak", edited("002/00/raw.bin", filler(3000)), NULL);
    assert_contains(read_failure("002/01/raw.bin").text, "cut short");
    check_refusal("002/00/raw.bin", filler(5), "sub-block 1 of its block lacks");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_form_of_pak_takes_edits_and_their_undoing),
        TEST(a_grown_pak_is_laid_out_like_a_new_one),
        TEST(a_block_that_fits_stays_and_the_others_keep_every_byte),
        TEST(sectors_that_an_edit_freed_are_used_again),
        TEST(a_shrunk_leader_is_described_anew),
        TEST(an_emptied_pak_is_still_a_pak),
        TEST(a_monobloc_may_be_out_of_order),
        TEST(what_a_descriptor_cannot_hold_is_refused),
        TEST(the_overlap_is_enough_to_unpack_in_place),
        TEST(a_main_checksum_is_renewed_only_where_a_candidate_gives_it),
        TEST(damaged_neighbours_are_carried_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
