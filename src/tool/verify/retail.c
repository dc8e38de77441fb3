#include "tool/verify/retail.h"

#include "cli/cli.h"
#include "tool/verify/members.h"

#include <string.h>
#include <strings.h>

enum game { VR2_PC, VR2_PSX, NFS5, GAMES };

static const char *const game_names[GAMES] = {"V-Rally 2 PC", "V-Rally 2 PlayStation",
                                              "Need for Speed: Porsche Unleashed PlayStation"};

/* With no archive, a figure is for the whole game. A total may be a sum, written with '+'. */
static const struct figure {
    enum game game;
    const char *archive, *total;
    json_int_t published;
} figures[] = {
    {VR2_PC, "ROOTCARS", "bytes", 44294144},
    {VR2_PC, "ROOTCARS", "blocks", 29},
    {VR2_PC, "ROOTCARS", "occupied_blocks", 27},
    {VR2_PC, "ROOTCARS", "pages", 162},
    {VR2_PC, "ROOTCARS", "car_models", 81},
    {VR2_PC, "ROOTCARS", "car_meshes", 1023},
    {VR2_PC, "ROOTCARS", "car_descriptors", 4016},
    {VR2_PC, "ROOTCARS", "car_positions", 179841},
    {VR2_PC, "ROOTCARS", "car_strips", 39829},
    {VR2_PC, "ROOTCARS", "car_corners", 291382},
    {VR2_PC, "ROOTCARS", "car_triangles", 173716},
    {VR2_PC, "ROOTCARS", "car_triangles+car_connectors", 211792},
    {VR2_PC, "ROOTSPEC", "track_models", 112},
    {VR2_PC, "ROOTGEN", "track_models", 48},
    {VR2_PC, NULL, "unknown_models", 5},
    {VR2_PC, NULL, "track_groups", 19599},
    {VR2_PC, NULL, "track_roads", 10086},
    {VR2_PC, NULL, "track_road_cells", 1255632},
    {VR2_PC, NULL, "sound_groups", 16},
    {VR2_PC, NULL, "samples", 312},
    {VR2_PSX, "ROOTCARS", "blocks", 29},
    {VR2_PSX, "ROOTCARS", "sub_blocks", 198},
    {VR2_PSX, "ROOTCARS", "car_models", 86},
    {VR2_PSX, "ROOTCARS", "car_faces", 21011},
    {VR2_PSX, "ROOTCARS", "car_triangles+car_degenerate_triangles", 37418},
    {VR2_PSX, "ROOTGEN", "blocks", 48},
    {VR2_PSX, "ROOTGEN", "sub_blocks", 424},
    {VR2_PSX, "ROOTSPEC", "blocks", 234},
    {VR2_PSX, "ROOTSPEC", "sub_blocks", 1073},
    {VR2_PSX, NULL, "matching_crcs", 1695},
    {VR2_PSX, NULL, "packed_sub_blocks", 0},
    {VR2_PSX, NULL, "banks", 553},
    {VR2_PSX, NULL, "pages", 4218},
    {VR2_PSX, NULL, "palettes", 54604},
    {VR2_PSX, NULL, "track_models", 174},
    {VR2_PSX, NULL, "track_roads", 9585},
    {VR2_PSX, NULL, "track_road_cells", 1168272},
    {VR2_PSX, NULL, "track_tiles", 26581},
    {VR2_PSX, NULL, "sound_groups", 20},
    {VR2_PSX, NULL, "samples", 409},
    {NFS5, "ROOTCARS", "occupied_blocks", 281},
    {NFS5, "ROOTCARS", "sub_blocks", 843},
    {NFS5, "ROOTCAR2", "occupied_blocks", 96},
    {NFS5, "ROOTCAR2", "sub_blocks", 288},
    {NFS5, "ROOTCAR4", "occupied_blocks", 66},
    {NFS5, "ROOTCAR4", "sub_blocks", 198},
    {NFS5, "ROOTSPEC", "occupied_blocks", 82},
    {NFS5, "ROOTSPEC", "sub_blocks", 498},
    {NFS5, "ROOTSPEC", "track_models", 104},
    {NFS5, "ROOTSPEC", "track_meshes", 38752},
    {NFS5, "ROOTSPEC", "track_faces", 754878 + 61070}, /* scenery and props */
    {NFS5, "ROOTSPEC", "track_roads", 8240},
    {NFS5, "ROOTSPEC", "track_road_cells", 951676},
    {NFS5, "ROOTSPEC", "track_sprites", 128148},
    {NFS5, "ROOTSPEC", "track_props", 18849},
    {NFS5, "ROOTSPEC", "track_runtime_sprites", 22507},
    {NFS5, NULL, "matching_crcs", 1827},
    {NFS5, NULL, "car_models", 443},
    {NFS5, NULL, "car_mappings", 17928},
};

enum { FIGURE_COUNT = sizeof figures / sizeof *figures };

static enum game game_of(const json_t *archive)
{
    if (strcmp(text_at(archive, "game"), "V-Rally 2") != 0)
        return *text_at(archive, "game") ? NFS5 : GAMES;
    return strcmp(text_at(archive, "platform"), "PC") == 0 ? VR2_PC : VR2_PSX;
}

/* By its name, or by what it holds if it has been renamed. */
static const char *role_of(const json_t *archive)
{
    const char *name = text_at(archive, "name");
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        if (figures[i].archive &&
            strncasecmp(name, figures[i].archive, strlen(figures[i].archive)) == 0)
            return figures[i].archive;
    const json_t *totals = json_object_get(archive, "totals");
    return number_at(totals, "car_models")     ? "ROOTCARS"
           : number_at(totals, "track_models") ? "ROOTSPEC"
                                               : "";
}

static json_int_t sum_of(const json_t *totals, const char *total)
{
    const size_t length = strcspn(total, "+");
    const char *key = NULL;
    json_t *value = NULL;
    json_int_t sum = total[length] ? sum_of(totals, total + length + 1) : 0;
    json_object_foreach((json_t *)totals, key, value)
    {
        sum += strlen(key) == length && strncmp(key, total, length) == 0 ? json_integer_value(value)
                                                                         : 0;
    }
    return sum;
}

static json_t *compare(enum game game, const char *role, const json_t *totals)
{
    json_t *rows = cli_need(json_array());
    for (const struct figure *figure = figures; figure < figures + FIGURE_COUNT; figure++)
        if (figure->game == game && (role && figure->archive ? strcmp(role, figure->archive) == 0
                                                             : role == figure->archive))
            json_array_append_new(rows, json_pack("{ss sI sI}", "total", figure->total, "found",
                                                  sum_of(totals, figure->total), "retail",
                                                  figure->published));
    return rows;
}

static void add_totals(json_t *sums, const json_t *tally)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(tally, "totals"), key, value)
    {
        add_to_count(sums, key, json_integer_value(value));
    }
}

void retail_compare(json_t *report)
{
    const json_t *archives = json_object_get(report, "archives");
    json_t *games = member_or_new(report, "games", json_object);
    for (enum game game = VR2_PC; game < GAMES; game++) {
        json_t *sums = cli_need(json_object());
        size_t count = 0;
        for (size_t i = 0; i < json_array_size(archives); i++) {
            json_t *archive = json_array_get(archives, i);
            if (game_of(archive) != game)
                continue;
            json_object_set_new(
                archive, "retail",
                compare(game, role_of(archive), json_object_get(archive, "totals")));
            add_totals(sums, archive);
            count++;
        }
        /* One archive is no whole game. Loose sound groups can be told apart only in a source of
         * one game. */
        bool is_alone = true;
        for (size_t i = 0; i < json_array_size(archives); i++)
            is_alone &= game_of(json_array_get(archives, i)) == game ||
                        game_of(json_array_get(archives, i)) == GAMES;
        if (is_alone)
            add_totals(sums, json_object_get(report, "other_files"));
        if (count > 1)
            json_object_set_new(games, game_names[game], compare(game, NULL, sums));
        json_decref(sums);
    }
}
