/* Ways in which real data may be less tidy than the simplest file. Each is one bit of a set, and
 * has no effect on a format that it does not suit. */
#ifndef WRITER_ROUGH_H
#define WRITER_ROUGH_H

#include <stdint.h>

#define ROUGH(bit) (UINT64_C(1) << (bit))

#define ROUGH_PADDING ROUGH(0)        /* zeros and unknown tables between the arrays */
#define ROUGH_COUNTS_APART ROUGH(1)   /* a count does not follow its pointer */
#define ROUGH_WIDE_INDICES ROUGH(2)   /* 16 bits */
#define ROUGH_SPREAD_INDICES ROUGH(3) /* each beside its corner's UV */
#define ROUGH_POOLS_IN_DESCRIPTORS ROUGH(4)
#define ROUGH_SHARED_MESHES ROUGH(5)
#define ROUGH_DEGENERATE ROUGH(6)
#define ROUGH_INDIRECT_STREAMS ROUGH(7)
#define ROUGH_ROADS_SHUFFLED ROUGH(8)
#define ROUGH_SECOND_MATRIX ROUGH(9)
#define ROUGH_TRANSLATION_APART ROUGH(10)
#define ROUGH_SCALED ROUGH(11) /* matrices scale and mirror */
#define ROUGH_SHARED_RECTANGLES ROUGH(12)
#define ROUGH_TWO_LAYERS ROUGH(13)
#define ROUGH_ANIMATED ROUGH(14)
#define ROUGH_LOOSE_FACES ROUGH(15) /* scenery faces share no vertices */
#define ROUGH_SMALL_UVS ROUGH(16)
#define ROUGH_WRAPPING ROUGH(17)
#define ROUGH_UNUSED_EDGES ROUGH(18)      /* the first page and the last palette row are blank */
#define ROUGH_MATERIALS_APART ROUGH(19)   /* a PC material's number is not its page */
#define ROUGH_SECOND_POOL ROUGH(20)       /* normals and noise, each behind a pointer */
#define ROUGH_OVERLAY_INSIDE ROUGH(21)    /* NFS5 overlay UVs lie in a local rectangle */
#define ROUGH_TYPE_COUNTS ROUGH(22)       /* one pointer, and a count for each primitive type */
#define ROUGH_TYPE_LISTS ROUGH(23)        /* a pointer and a count for each type */
#define ROUGH_END_MARKS ROUGH(24)         /* a list of descriptors has a mark, and no count */
#define ROUGH_PACKET_UVS ROUGH(25)        /* uv0, material, uv1, spare, uv2, uv3 */
#define ROUGH_IDENTITY ROUGH(26)          /* no matrix or translation of a car moves anything */
#define ROUGH_LOOSE_BOXES ROUGH(27)       /* too large, or around a car's body alone */
#define ROUGH_CUT_BODY ROUGH(28)          /* several meshes that meet at seams */
#define ROUGH_MESH_BOUNDS ROUGH(29)       /* a PC car's mesh holds its own centre and box */
#define ROUGH_PC_TRANSFORMS ROUGH(30)     /* those, and a translation or a matrix */
#define ROUGH_SHORT_ROAD_MAP ROUGH(31)    /* four entries, three of them on one page */
#define ROUGH_ROAD_MAP_POINTERS ROUGH(32) /* in place of the materials' numbers */
#define ROUGH_PC_RECTANGLES ROUGH(33)     /* a PC material is a rectangle of a page */
#define ROUGH_COPIED_RECTANGLES ROUGH(34) /* stored again for each palette */
#define ROUGH_OTHER_WIDTHS ROUGH(35)      /* V-Rally 2 roads that have not 9 columns */

enum { ROUGH_KINDS = 36 };

#endif
