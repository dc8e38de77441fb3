#include "tool/disk_names.h"

#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

enum { LONGEST_EXTENSION = 16 };

#define REFUSED_CHARACTERS "\"*:<>?\\|"

char *disk_temporary_name(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return cli_format(".edentool-%ld-%lld%09ld", (long)gettid(), (long long)now.tv_sec,
                      now.tv_nsec);
}

static bool create(int folder, const char *name)
{
    const int descriptor = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor >= 0)
        close(descriptor);
    return descriptor >= 0;
}

struct disk_rules disk_probe(int folder)
{
    struct disk_rules rules = {0};
    char *plain = disk_temporary_name();
    char *odd = cli_format("%s" REFUSED_CHARACTERS, plain);
    char *capital = cli_format(".E%s", plain + 2);
    if (create(folder, plain)) {
        rules.ignores_case = faccessat(folder, capital, F_OK, 0) == 0;
        rules.refuses_characters = !create(folder, odd);
        unlinkat(folder, odd, 0);
        unlinkat(folder, plain, 0);
    }
    free(plain);
    free(odd);
    free(capital);
    return rules;
}

/* A name as the disk compares it. */
struct taken {
    unsigned copies; /* later entries that wanted it */
    wchar_t key[];
};

struct disk_claims {
    struct disk_rules rules;
    void *taken; /* for tsearch() */
};

/* The tree's names are UTF-8, and these disks ignore the case of accented letters too. Every
 * folder needs it, so it is loaded once and kept. */
static locale_t unicode;

static void load_unicode(void)
{
    unicode = cli_need(newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL));
}

struct disk_claims *disk_claims_new(struct disk_rules rules)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_unicode);
    struct disk_claims *claims = cli_need(malloc(sizeof *claims));
    *claims = (struct disk_claims){rules, NULL};
    return claims;
}

void disk_claims_free(struct disk_claims *claims)
{
    tdestroy(claims->taken, free);
    free(claims);
}

static int compare_taken(const void *a, const void *b)
{
    return wcscmp(((const struct taken *)a)->key, ((const struct taken *)b)->key);
}

/* Takes the name and returns NULL, or returns what has it already. */
static struct taken *take(struct disk_claims *claims, const char *name)
{
    const size_t length = strlen(name);
    struct taken *wanted = cli_need(calloc(1, sizeof *wanted + (length + 1) * sizeof(wchar_t)));
    locale_t before = uselocale(unicode);
    mbstowcs(wanted->key, name, length);
    for (wchar_t *c = wanted->key; claims->rules.ignores_case && *c; c++)
        *c = (wchar_t)towupper((wint_t)*c);
    uselocale(before);
    struct taken *holder =
        *(struct taken **)cli_need(tsearch(wanted, &claims->taken, compare_taken));
    if (holder == wanted)
        return NULL;
    free(wanted);
    return holder;
}

static char *without_refused(struct disk_rules rules, const char *name)
{
    char *safe = cli_format("%s", name);
    if (!rules.refuses_characters)
        return safe;
    for (char *c = strpbrk(safe, REFUSED_CHARACTERS); c; c = strpbrk(c, REFUSED_CHARACTERS))
        *c = '_';
    /* These disks drop a closing dot or space, or refuse it. */
    char *last = safe + strlen(safe) - 1;
    if (*last == '.' || *last == ' ')
        *last = '_';
    return safe;
}

/* "name (2).ext", as the tree itself names a duplicate. */
static char *numbered(const char *name, unsigned number)
{
    const char *dot = strrchr(name, '.');
    const char *extension =
        dot && dot != name && strlen(dot) <= LONGEST_EXTENSION ? dot : name + strlen(name);
    char *suffix = cli_format(" (%u)%s", number, extension);
    size_t length = (size_t)(extension - name);
    while (length + strlen(suffix) > NAME_MAX || ((unsigned char)name[length] & 0xC0) == 0x80)
        length--;
    char *whole = cli_format("%.*s%s", (int)length, name, suffix);
    free(suffix);
    return whole;
}

static char *take_unique(struct disk_claims *claims, const char *name)
{
    char *safe = without_refused(claims->rules, name);
    struct taken *holder = take(claims, safe);
    if (!holder)
        return safe;
    char *unique = NULL;
    do {
        free(unique);
        unique = numbered(safe, ++holder->copies + 1);
    } while (take(claims, unique));
    free(safe);
    return unique;
}

bool disk_claim(struct disk_claims *claims, const char *name)
{
    char *safe = without_refused(claims->rules, name);
    const bool is_claimed = strcmp(safe, name) == 0 && !take(claims, name);
    free(safe);
    return is_claimed;
}

/* A name that can stay as it is comes before one that has to change. */
char **disk_unique_names(struct disk_rules rules, const struct eden_entry *entries, size_t count)
{
    char **names = cli_need(calloc(count + 1, sizeof *names));
    struct disk_claims *claims = disk_claims_new(rules);
    for (size_t i = 0; i < count; i++)
        if (disk_claim(claims, entries[i].name))
            names[i] = cli_format("%s", entries[i].name);
    for (size_t i = 0; i < count; i++)
        if (!names[i])
            names[i] = take_unique(claims, entries[i].name);
    disk_claims_free(claims);
    return names;
}

char **disk_names(struct disk_rules rules, const struct eden_entry *entries, size_t count)
{
    if (rules.ignores_case || rules.refuses_characters)
        return disk_unique_names(rules, entries, count);
    char **names = cli_need(calloc(count + 1, sizeof *names));
    for (size_t i = 0; i < count; i++)
        names[i] = cli_format("%s", entries[i].name);
    return names;
}
