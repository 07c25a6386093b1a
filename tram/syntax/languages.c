#include "tram/syntax/languages.h"

#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/hocl/hocl.h"
#include "tram/syntax/maude/maude.h"
#include "tram/syntax/obj3/obj3.h"
#include "tram/syntax/rec/rec.h"

#include <strings.h>

const Language *const languages[] = {&cafeobj_language, &obj3_language,  &rec_language,
                                     &hocl_language,    &maude_language, NULL};

const Language *language_named(const char *name)
{
    for (size_t i = 0; name && languages[i]; i++)
        if (strcasecmp(name, languages[i]->name) == 0)
            return languages[i];
    return NULL;
}

static bool ends_with(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && suffix && strcasecmp(dot, suffix) == 0;
}

const Language *language_of_suffix(const char *path)
{
    for (size_t i = 0; languages[i]; i++)
        if (ends_with(path, languages[i]->suffix))
            return languages[i];
    return NULL;
}

bool has_language_suffix(const char *path)
{
    for (size_t i = 0; languages[i]; i++)
        if (ends_with(path, languages[i]->other_suffix))
            return true;
    return language_of_suffix(path);
}
