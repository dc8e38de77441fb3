/* What a sound is called. */
#ifndef ASSET_TAGS_H
#define ASSET_TAGS_H

/* Each is one printable line of UTF-8, or NULL. */
struct tags {
    const char *title, *artist, *album;
};

#endif
