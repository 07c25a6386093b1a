#include "tram/support/pages.h"

#include <stdint.h>
#include <sys/mman.h>

void *reserve_pages(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    /* Huge pages save most of a large job's page faults. A small job stays at either end, and touches none. */
    if (size > 2 * (size_t)HUGE_PAGE)
        madvise((char *)pages + HUGE_PAGE, size - 2 * (size_t)HUGE_PAGE, MADV_HUGEPAGE);
    return pages;
}

void discard_pages(void *pages, size_t size)
{
    madvise(pages, size, MADV_DONTNEED);
}

void release_pages(void *pages, size_t size)
{
    if (pages)
        munmap(pages, size);
}

void advise_huge_pages(char *start, size_t size)
{
    size_t lead = (HUGE_PAGE - (uintptr_t)start % HUGE_PAGE) % HUGE_PAGE;
    if (size > lead)
        madvise(start + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}
