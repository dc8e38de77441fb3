#include "tool/path.h"

#include "cli/cli.h"

char *path_join(const char *folder, const char *name)
{
    return cli_format("%s%s%s", folder, *folder ? "/" : "", name);
}
