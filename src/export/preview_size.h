/* The size of every preview. */
#ifndef EXPORT_PREVIEW_SIZE_H
#define EXPORT_PREVIEW_SIZE_H

enum { PREVIEW_WIDTH = 320, PREVIEW_HEIGHT = 240 };

#endif
