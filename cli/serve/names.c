/* The passages and cursors that a client has open, by name. */
#include "cli/memory.h"
#include "cli/serve/server.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const Named *)left)->name, ((const Named *)right)->name);
}

static Named *find_named(void *const *tree, const char *name)
{
    Named *const *found = tfind(&(Named){.name = (char *)name}, tree, compare_names);
    return found ? *found : NULL;
}

static void free_named(void *node)
{
    Named *named = node;
    tram_release(named->handle);
    free(named->name);
    free(named);
}

void names_add(void **tree, const char *name, void *handle)
{
    names_remove(tree, name);
    Named *named = need(malloc(sizeof *named));
    *named = (Named){need(strdup(name)), handle};
    need(tsearch(named, tree, compare_names));
}

void *names_find(void *const *tree, const char *name)
{
    const Named *named = find_named(tree, name);
    return named ? named->handle : NULL;
}

bool names_remove(void **tree, const char *name)
{
    Named *named = find_named(tree, name);
    if (!named)
        return false;
    tdelete(named, tree, compare_names);
    free_named(named);
    return true;
}

void names_free(void *tree)
{
    tdestroy(tree, free_named);
}
