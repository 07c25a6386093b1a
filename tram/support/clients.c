/* Finds out whether anything but tram uses libgc, before that has made its first call.
 *
 * The collector's main settings are fixed when it starts, and those that suit tram alone would free a host's data. A
 * client shows in its dynamic symbols: it imports one of the names below, which tram itself therefore never calls. */
#include "tram/support/collector.h"
#include "tram/support/text.h"

#include <link.h>

static const char *const client_imports[] = {"GC_init", "GC_malloc", "GC_malloc_atomic"};

/* The table that a tag of the object's dynamic section points to, or NULL. */
static const void *dynamic_table(const struct dl_phdr_info *object, ElfW(Sxword) tag)
{
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if (segment->p_type != PT_DYNAMIC)
            continue;
        for (const ElfW(Dyn) *item = (void *)(object->dlpi_addr + segment->p_vaddr); item->d_tag != DT_NULL; item++) {
            /* The loader adds the object's address to these, except where the section is read-only. */
            ElfW(Addr) address = item->d_un.d_ptr;
            if (item->d_tag == tag)
                return (void *)(address < object->dlpi_addr ? object->dlpi_addr + address : address);
        }
    }
    return NULL;
}

static int is_client(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size, (void)context;
    const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    /* The second word of a GNU hash table counts the unhashed symbols, which are the imports and come first.
     * That of a System V table counts all symbols. */
    const uint32_t *hash = dynamic_table(object, DT_GNU_HASH);
    if (!hash)
        hash = dynamic_table(object, DT_HASH);
    for (uint32_t i = 0; symbols && names && hash && i < hash[1]; i++)
        for (size_t k = 0; k < LENGTH(client_imports); k++)
            if (symbols[i].st_shndx == SHN_UNDEF && spells(names + symbols[i].st_name, client_imports[k]))
                return true;
    return false;
}

bool collector_has_other_clients(void)
{
    return dl_iterate_phdr(is_client, NULL);
}
