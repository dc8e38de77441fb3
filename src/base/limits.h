/* Every bound on untrusted input. edenfs(1) lists the same figures under LIMITS. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

enum {
    /* One sub-block, ZAP entry or loose resource in memory. A retail track bank is 2.8 MB. */
    LIMIT_UNPACKED_BYTES = 64 << 20,
    /* One edited file, such as a PAK for a disc, and all of them together. */
    LIMIT_EDIT_BYTES = 240 << 20,
    LIMIT_EDITS_GIB = 4,
    /* Everything that one decode allocates, and one generated file. */
    LIMIT_DECODE_BYTES = 256 << 20,
    /* Retail blocks hold under ten. */
    LIMIT_SUB_BLOCKS = 1024,
    /* Of a ZAP, or of one folder on a disc or the host. scripts.zap has 276. */
    LIMIT_ENTRIES = 65536,
    /* Entries in the whole tree. A game has about 20,000. */
    LIMIT_NODES = 1000000,
    /* Links to folders along one path, so that folders that link to each other end. */
    LIMIT_FOLDER_LINKS = 2,
    /* All the directories of a disc. 100,000 files take about 6 MB. */
    LIMIT_DIRECTORY_BYTES = 16 << 20,
    /* Files of a disc may share sectors, but not add up to more than this many times its size. */
    LIMIT_DISC_REUSE = 32,
    /* Of one file on a disc. A second is needed only past 4 GiB. */
    LIMIT_EXTENTS = 128,
    /* All the files of a ZIP or 7z, unpacked. A disc has under 1 GiB. */
    LIMIT_BUNDLE_GIB = 16,
    /* ZIP and 7z decoders that stay open between reads. Only one may have a large dictionary. */
    LIMIT_IDLE_DECODERS = 8,
    /* Of a CHD or ECM image. The longest CD, of 99 minutes, has 445,500. */
    LIMIT_PACKED_SECTORS = 500000,
    /* One hunk of a CHD. chdman makes them of 19,584 bytes, and allows no more than this. */
    LIMIT_HUNK_BYTES = 1 << 20,
    /* Entries of metadata in a CHD. A CD has one for each track. */
    LIMIT_CHD_METADATA = 1024,
    /* Folders within folders, counted from the mount's root. */
    LIMIT_FOLDER_DEPTH = 32,
    /* Archives within archives: a group in a ZAP on a disc in a folder is 3. */
    LIMIT_ARCHIVE_DEPTH = 6,
    /* Files and folders that the index.html of a disc or game folder looks through below its own
     * folder, and how deep. A file manager waits for that on opening the folder. */
    LIMIT_GALLERY_FILES = 4096,
    LIMIT_GALLERY_DEPTH = 8,
    /* A cue sheet or a script. */
    LIMIT_TEXT_BYTES = 4 << 20,
    /* Parts of files and runs of zeros in a TOC sheet. cdrdao writes two or three for a track. */
    LIMIT_TRACK_PIECES = 1024,
    /* Those zeros, in all. Gaps of two seconds before 99 tracks are 35 MB. */
    LIMIT_SILENT_BYTES = 64 << 20,
    /* One name in the tree, as on any Linux file system. */
    LIMIT_NAME_BYTES = 255,
    LIMIT_LABEL_BYTES = 120,
    /* The path of a folder in a ZAP. Windows allowed 260 characters. */
    LIMIT_PATH_BYTES = 1024,
    /* The PlayStation's whole video memory is 4096 by 512 at 4 bits a pixel. */
    LIMIT_PICTURE_SIDE = 8192,
    LIMIT_PICTURE_PIXELS = 16 << 20,
    /* Pages, uploads or TIM palettes in one resource. Retail banks hold 16. */
    LIMIT_PICTURES = 1024,
    /* Material mappings in one model. Retail scenes have a few hundred. */
    LIMIT_MATERIALS = 4096,
    /* Samples in a group, or streams in an XA file. */
    LIMIT_SOUNDS = 8192,
    LIMIT_SAMPLE_RATE = 192000,
    /* A frame of a movie. The console shows 640 by 512, and reads 150 sectors a second. */
    LIMIT_FRAME_SIDE = 1024,
    LIMIT_FRAME_SECTORS = 256,
    /* A whole CD at 30 frames a second has 144,000 frames, which are 15 GiB at 320 by 240. */
    LIMIT_MOVIE_FRAMES = 300000,
    LIMIT_MOVIE_GIB = 64,
    /* Scenes in one sub-block. */
    LIMIT_SCENES = 16,
    /* Records in one table of a model, and objects in a scene. Retail scenes have about 2,000. */
    LIMIT_RECORDS = 32768,
    /* In one scene, after instancing. Retail stages have about 35,000. */
    LIMIT_TRIANGLES = 500000,
    /* Rows of texels searched to tell which faces of a scene are opaque. A stage takes about a
       million. */
    LIMIT_ALPHA_ROWS = 50000000,
    /* Pixels visited for one preview. A car takes under a million. */
    LIMIT_PREVIEW_PIXELS = 50000000,
    /* Records in a list that ends in a mark. A mesh has a few face lists. */
    LIMIT_MARKED_LIST = 1024,
    /* Faces of a PlayStation car times the materials tried for each. A retail car needs 30,000. */
    LIMIT_MATERIAL_LOOKUPS = 50000000,
    /* Scenes that one layout is solved on, and their bytes. */
    LIMIT_SAMPLED_SCENES = 32,
    LIMIT_SAMPLED_BYTES = 96 << 20,
    /* Records and faces examined for one question. Retail-sized scenes take about a million. */
    LIMIT_SOLVER_STEPS = 60000000,
    LIMIT_FACE_TYPE_STEPS = 300000000, /* for all the questions about types of face together */
};

#endif
