/* index.html in Chromium, from a mount and from a copy. */
#include "support/browser.h"
#include "support/discs.h"
#include "support/mounts.h"
#include "writer/media.h"
#include "writer/models.h"

enum { CARS = 281, RATE = 22050 };

#define ALL(selector) "[...document.querySelectorAll('" selector "')]"
#define TEXTS(selector) ALL(selector) ".map(e => e.textContent).join('|')"
#define SHOWN_NAMES TEXTS(".card:not([hidden]) b")
#define IS_OPEN "document.querySelector('dialog').open"
#define FOCUSED "document.activeElement.hash"
#define UNPAINTED_IN_VIEW                                                                          \
    ALL(".card .stage")                                                                            \
    ".filter(e => { const box = e.getBoundingClientRect(); "                                       \
    "return box.top < innerHeight && box.bottom > 0 && "                                           \
    "e.querySelector('img')?.naturalWidth !== 320; }).length"

static int close_all(void **state)
{
    close_browser();
    run("fusermount3 -uzq m");
    return unmount_and_tear_down(state);
}
#undef TEST
#define TEST(function) cmocka_unit_test_setup_teardown(function, test_set_up, close_all)

static void mount_and_open(const char *source, const char *page)
{
    need_fuse();
    need_browser();
    assert_int_equal(run("edenfs %s m", source).status, 0);
    browser_open(page);
}

static void save_cars(int count, const char *script)
{
    const struct design car = design_demo_car(VR2_CAR, 0);
    struct block_design *blocks = NEW(struct block_design, count);
    blocks[0] = model_block(&car, 1);
    for (int i = 1; i < count; i++)
        blocks[i] = blocks[0];
    bytes_save(write_pak(blocks, count, record_size_of(VR2_CAR), MULTIBLOC), "game/cars.pak");
    bytes_save(bytes_of_text(script), "game/cars.scr");
}

/* `selector` is of links, each of which must lead to a file or folder. */
static void assert_links_lead_somewhere(const char *selector, const char *count)
{
    const char *links = writer_format("[...document.querySelectorAll('%s')]", selector);
    browser_await(writer_format("%s.length", links), count);
    bytes_save(bytes_of_text(browser_value(writer_format(
                   "%s.map(a => decodeURIComponent(a.pathname) + '\\n').join('')", links))),
               "links");
    assert_string_equal(run("xargs -d '\\n' ls -d <links").err, "");
}

DEFINE_TEST(a_large_archive_loads_only_what_is_in_view)
{
    save_cars(CARS, "ADDCAR 7 \"Fus\xE9"
                    "e Rouge\"\r\nADDCAR 200 \"Rouge et Noir\"\r\n");
    mount_and_open("game/cars.pak", "m/index.html");
    assert_string_equal(browser_value(ALL(".card") ".length"), "281");
    browser_await(UNPAINTED_IN_VIEW, "0");
    assert_string_equal(browser_value("document.images.length <= 20"), "true");
    browser_press("ArrowRight");
    browser_press("End");
    browser_await(FOCUSED " + (scrollY > 0)", "#280true");
    browser_await(UNPAINTED_IN_VIEW, "0");
    assert_string_equal(browser_value(ALL(".card") "[140].querySelector('img')"), "null");

    browser_press("/");
    browser_type("rouge");
    browser_await(SHOWN_NAMES, "Fusée Rouge|Rouge et Noir");
    browser_type(" FUSEE");
    browser_await(SHOWN_NAMES, "Fusée Rouge");
}

DEFINE_TEST(the_keys_lead_through_cards_and_details)
{
    save_cars(12, "");
    mount_and_open("game/cars.pak", "m/index.html");
    browser_press("ArrowRight");
    browser_press("ArrowRight");
    browser_press("ArrowDown");
    browser_await(FOCUSED, "#006");
    browser_press("Enter");
    browser_await(IS_OPEN, "true");
    browser_press("ArrowRight");
    browser_await("location.hash", "#007");
    browser_await(TEXTS("figure a"), "model.glb|model.obj|model.mtl");
    browser_await(TEXTS("dialog .tiles small"), "page_00 · 256×256");
    browser_await(ALL("object") ".length", "0");
    browser_press("Escape");
    browser_await(IS_OPEN " + " FOCUSED, "false#007");
}

DEFINE_TEST(labels_and_names_stay_text_in_a_copy)
{
    static const char label[] = "</script><!--<img src=x onerror=alert(1)>&amp;";
    save_cars(1, writer_format("ADDCAR 0 \"%s\"\r\n", label));
    assert_int_equal(run("mv game 'a#b?c%%41 <i>' && mkdir game && mv a#* game").status, 0);
    mount_and_open("game", "m/index.html");
    assert_int_equal(run("cp -r m copy && edentool extract game extracted").status, 0);
    assert_int_equal(run("cmp copy/index.html extracted/index.html").status, 0);
    browser_open("copy/index.html");
    assert_string_equal(browser_value(TEXTS(".card small")), "a#b?c%41 <i>/ · gallery");
    browser_press("ArrowRight");
    browser_press("Enter");
    browser_await(SHOWN_NAMES, label);
    browser_await(UNPAINTED_IN_VIEW, "0");
    browser_press("ArrowRight");
    browser_press("Enter");
    /* Three model files, a page, and the folders of the block and its three sub-blocks. */
    assert_links_lead_somewhere("dialog a", "8");
}

DEFINE_TEST(sounds_are_found_past_a_long_gap)
{
    struct bytes samples[60] = {0};
    samples[1] = write_riff(make_tone(RATE, RATE / 2, 440, 440), RATE);
    samples[59] = write_vag(make_tone(RATE, 2 * RATE, 440, 440), RATE, true);
    const struct stored_file files[] = {{"MENU.GRP", write_sound_group(samples, 60, 1), false},
                                        {"XA/VOICE.XA", voice(), true}};
    bytes_save(write_disc(files, LENGTH_OF(files), DISC_MODE2, false), "disc.bin");
    mount_and_open("disc.bin", "m/index.html");
    assert_string_equal(browser_value(SHOWN_NAMES), "MENU.GRP|VOICE.XA");
    assert_string_equal(browser_value(ALL("audio, object") ".length"), "0");
    browser_open("m/index.html#MENU.GRP.d");
    browser_await(TEXTS(".tiles button"), "▸ 0010.5 s|▸ 0592.0 s");
    browser_value(ALL(".tiles button") "[1].focus()");
    browser_press("Enter");
    browser_await("document.querySelector('audio').played.length", "1");
    assert_string_equal(browser_value(TEXTS(".player a")), "sample_059.wav");
}

DEFINE_TEST(a_model_that_does_not_decode_shows_why)
{
    const struct design car = design_demo_car(VR2_CAR, 0);
    struct written_model written = write_model(&car, 1, FIELD_NONE);
    memset(written.model.data + 64, 0xFF, written.model.size - 64);
    bytes_save(write_model_pak(&car, written), "cars.pak");
    mount_and_open("cars.pak", "m/index.html");
    browser_await(TEXTS(".card .stage"), "No preview");
    browser_open("m/index.html#000");
    browser_await(TEXTS("figure a"), "error.txt");
    assert_links_lead_somewhere("figure a", "1");
    browser_await(ALL("section:not(.untried) > object") ".length", "1");
}

DEFINE_TEST(a_movie_has_links_for_a_player)
{
    struct bytes movie = {0};
    for (int frame = 1; frame <= 8; frame++)
        put_video_sector(&movie, frame);
    bytes_save(movie, "game/A #1.STR");
    mount_and_open("game", "m/index.html");
    browser_press("ArrowRight");
    browser_press("Enter");
    browser_await(TEXTS("dialog section .links a"), "movie.avi|movie.str");
    assert_links_lead_somewhere("dialog section .links a", "2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_large_archive_loads_only_what_is_in_view),
        TEST(the_keys_lead_through_cards_and_details),
        TEST(labels_and_names_stay_text_in_a_copy),
        TEST(sounds_are_found_past_a_long_gap),
        TEST(a_model_that_does_not_decode_shows_why),
        TEST(a_movie_has_links_for_a_player),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
