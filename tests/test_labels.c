/* The names of blocks. */
#include "support/support.h"
#include "writer/models.h"

static struct bytes pak_of(const char *const *leads, int count)
{
    struct block_design *blocks = NEW(struct block_design, count);
    for (int i = 0; i < count; i++)
        if (!leads || leads[i])
            blocks[i] =
                (struct block_design){{plain_payload(bytes_of_text(leads ? leads[i] : "lead"))}, 1};
    return write_pak(blocks, count, 20, MULTIBLOC);
}

static const char *names_under(struct bytes script)
{
    bytes_save(script, "RootSpec.SCR");
    open_bytes("rootspec.pak", pak_of(NULL, 4), NULL);
    return names_at("");
}

static struct bytes widen(const char *text, bool big_endian)
{
    struct bytes out = bytes_of_text(big_endian ? "\xFE\xFF" : "\xFF\xFE");
    for (; *text; text++)
        put16(&out, (uint8_t)*text << (big_endian ? 8 : 0));
    return out;
}

DEFINE_TEST(a_script_reads_the_same_however_it_is_saved)
{
    static const char wanted[] = "archive.json 000_Étape_1 001 002_Corse_3_4_(b) 003 ";
    static const char plain[] = "ADDSPECIALE 0 \"GRP\\a.grp\" 3 \"\xC9tape 1\"\r\n// ADDSPECIALE 1 "
                                "\"No\"\r\nADDSPECIALE 2 \"Corse 3/4 (b)\"\r\n";
    struct bytes padded = bytes_of_text(plain);
    put_zeros(&padded, 99);
    const struct bytes scripts[] = {
        bytes_of_text(plain),
        padded,
        widen(plain, false),
        widen(plain, true),
        bytes_of_text("\357\273\277\n\n\taddspeciale\t0\t\"\"\t\" Étape 1 \"\n; addspeciale 1 "
                      "\"No\"\nAddSpeciale(02, \"Corse 3//4;#(b)\") # \"No\""),
        bytes_of_text("/* one\rADDSPECIALE 1 \"No\" */\rADDSPECIALE 0 \"\xC9tape 1\"\rWEATHER 3 "
                      "\"No\"\rADDSPECIALE 1 \"open\rADDSPECIALE 2 \"Corse 3/4 (b)\"\r"
                      "ADDSPECIALE 3 \"GRP\\only\" // \"No\"\rADDSPECIALE 99999999999 "
                      "\"No\"\rADDSPECIALE 3.5 \"No\""),
    };
    for (size_t i = 0; i < LENGTH_OF(scripts); i++)
        assert_string_equal(names_under(scripts[i]), wanted);
    assert_string_equal(string_at("archive.json", "blocks/2/label"), "Corse 3/4 (b)");
    assert_string_equal(string_at("archive.json", "blocks/2/label_from"), "RootSpec.SCR");
    assert_string_equal(eden_alias_target(eden_lookup(node_at(""), "002", NULL)),
                        "002_Corse_3_4_(b)");
}

DEFINE_TEST(a_script_loses_its_nuls_wherever_they_stand)
{
    static const char plain[] = "ADDSPECIALE 2 \"\xC9tape 1\"\r\n";
    static const char strewn[] = "\0\0ADD\0SPECIALE 0\0002 \"\xC9ta\0\0pe 1\"\0";
    const struct bytes little = widen(plain, false);
    const struct bytes big = widen(plain, true);
    const struct bytes scripts[] = {bytes_of(little.data + 2, little.size - 2),
                                    bytes_of(big.data + 2, big.size - 2),
                                    bytes_of(strewn, sizeof strewn)};
    for (size_t i = 0; i < LENGTH_OF(scripts); i++)
        assert_string_equal(names_under(scripts[i]), "archive.json 000 001 002_Étape_1 003 ");
}

DEFINE_TEST(any_keyword_names_a_car_and_a_label_stays_text)
{
    assert_string_equal(
        names_under(
            bytes_of_text("Voiture 1 \"../\x1B[0m$(x)\"\nVoiture 2 \"***\"\nVoiture 1 \"Later\"")),
        "archive.json 000 001_.._0m_(x) 002 003 ");
}

DEFINE_TEST(a_row_about_one_block_costs_no_other_its_label)
{
    assert_string_equal(
        names_under(bytes_of_text("CAR 1 \"One\"\nSOUND 2 \"No\"\nADDCAR 2 \"Two\"")),
        "archive.json 000 001_One 002_Two 003 ");
}

DEFINE_TEST(only_the_script_of_the_same_name_counts_and_it_may_be_in_a_zap)
{
    const struct stored_file scripts[] = {
        {"other.scr", bytes_of_text("ADDCAR 0 \"No\""), false},
        {"menu/rootcars.scr", bytes_of_text("ADDCAR 1 \"Yes\""), false}};
    bytes_save(write_zap(scripts, 2, 0), "game/any name");
    bytes_save(pak_of(NULL, 2), "game/ROOTGEN.PAK");
    open_bytes("game/ROOTCARS.PAK", pak_of(NULL, 2), NULL);
    assert_string_equal(names_at(""), "archive.json 000 001_Yes ");
    open_path("game", NULL);
    assert_string_equal(names_at("ROOTCARS.PAK.d"), "archive.json 000 001_Yes ");
    assert_string_equal(names_at("ROOTGEN.PAK.d"), "archive.json 000 001 ");
}

DEFINE_TEST(build_paths_name_the_rest_and_a_background_is_no_stage)
{
    const char *const leads[] = {"\1GRP\\Track\\background\\catalogne\\day\\SBKG01d1.grp",
                                 "HIRES\1GRP\\Cars\\p206\\hires.grp", "GRP\\cars\\.grp"};
    open_bytes("ROOTGEN.PAK", pak_of(leads, 3), NULL);
    assert_string_equal(names_at(""), "archive.json 000_background_catalogne_day 001_p206 002 ");
    assert_string_equal(string_at("archive.json", "blocks/0/label_from"), "build path");
    const struct bytes stage[] = {
        bytes_of_text(leads[0]),
        write_group(0, "GRP\\Track\\special\\corse\\rain\\SS02.grp", bytes_of_text("none"))};
    open_bytes("ROOTSPEC.PAK", write_simple_pak(stage, 2, 16), NULL);
    assert_string_equal(names_at(""), "archive.json 000_corse_rain_SS02 ");
}

DEFINE_TEST(compiled_names_are_taken_only_where_their_count_fits)
{
    const char *const leads[] = {"lead", NULL, "lead"};
    static const char fitting[] = "\2\0_GSCOTRACK2\0\7junk\0tracks\\_MFRATRACK1.grp\0";
    bytes_save(bytes_of(fitting, sizeof fitting), "ROOTSPEC.SCC");
    open_bytes("ROOTSPEC.PAK", pak_of(leads, 3), NULL);
    assert_string_equal(names_at(""), "archive.json 000_GSCOTRACK2 002_MFRATRACK1 ");
    open_bytes("ROOTSPEC.PAK", pak_of(NULL, 3), NULL);
    assert_string_equal(names_at(""), "archive.json 000 001 002 ");
}

DEFINE_TEST(the_stated_corrections_apply_and_lesser_archives_share_the_result)
{
    struct bytes compiled = {0};
    for (int row = 0; row < 263; row++) {
        put_text(&compiled, writer_format("cars\\TYPE%02d\\A%02d.grp\1%s\1", row / 100 + 1,
                                          row % 100, row == 50 ? "TYPE10\\H00" : ""));
        put8(&compiled, 0);
    }
    bytes_save(compiled, "ROOTCARS.SCC");
    bytes_save(pak_of(NULL, 264), "ROOTCARS.PAK");
    open_bytes("ROOTCAR4.PAK", pak_of(NULL, 104), NULL);
    assert_contains(names_at(""), " 051_TYPE01_A51 ");
    assert_contains(names_at(""), " 101_TYPE02_A01 102_TYPE02_A03 103_TYPE02_A02 ");
    open_path("ROOTCARS.PAK", NULL);
    assert_contains(names_at(""), " 261_TYPE03_A61 262 263_TYPE03_A62 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_script_reads_the_same_however_it_is_saved),
        TEST(a_script_loses_its_nuls_wherever_they_stand),
        TEST(any_keyword_names_a_car_and_a_label_stays_text),
        TEST(a_row_about_one_block_costs_no_other_its_label),
        TEST(only_the_script_of_the_same_name_counts_and_it_may_be_in_a_zap),
        TEST(build_paths_name_the_rest_and_a_background_is_no_stage),
        TEST(compiled_names_are_taken_only_where_their_count_fits),
        TEST(the_stated_corrections_apply_and_lesser_archives_share_the_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
