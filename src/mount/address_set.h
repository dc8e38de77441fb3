/* A set of addresses that any thread may use. */
#ifndef MOUNT_ADDRESS_SET_H
#define MOUNT_ADDRESS_SET_H

#include <pthread.h>
#include <stdbool.h>

struct address_set {
    pthread_mutex_t lock;
    void *root; /* for tsearch() */
};

/* False if memory has run out. */
bool address_set_add(struct address_set *set, const void *address);
bool address_set_has(struct address_set *set, const void *address);
void address_set_remove(struct address_set *set, const void *address);

/* Calls `release`, unless it is NULL, for each address that is left. */
void address_set_free(struct address_set *set, void (*release)(void *address));

#endif
