/* Paths within the tree. */
#ifndef TOOL_PATH_H
#define TOOL_PATH_H

/* A new string: "folder/name", or just the name at the root. */
char *path_join(const char *folder, const char *name);

#endif
