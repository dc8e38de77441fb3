/* NFS5's props and sprites. */
#ifndef WRITER_INSTANCES_H
#define WRITER_INSTANCES_H

#include "writer/model_writer.h"

struct instance_lists {
    uint32_t props, runtime_sprites, placements;
};

/* One set of lists for each chunk. Call before any object is written. */
const struct instance_lists *put_instances(struct model_writer *writer);

void set_instance_lists(struct model_writer *writer, uint32_t object,
                        const struct chunk_design *chunk, const struct instance_lists *lists);

#endif
