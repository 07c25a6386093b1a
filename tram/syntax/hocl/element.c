#include "tram/syntax/hocl/element.h"

#include "tram/support/stack.h"
#include "tram/syntax/reader.h"

#include <unictype.h>
#include <unistr.h>

const Element *element_unwrapped(const Element *element)
{
    while (element->kind == ELEMENT_MOLECULE && element->parts.count == 1)
        element = element->parts.items[0];
    return element;
}

bool is_constant_name(Name name)
{
    ucs4_t code;
    return u8_strmbtouc(&code, (const uint8_t *)name) > 0 && uc_is_upper(code);
}

bool is_resource_name(Name name)
{
    enum { DIGITS_MOST = 9 };
    size_t digits = name[0] == 'R' ? strspn(name + 1, "0123456789") : 0;
    return digits && digits <= DIGITS_MOST && !name[1 + digits] && (name[1] != '0' || digits == 1);
}

bool element_names_grid(const Element *element)
{
    stack_check();
    if (element->kind == ELEMENT_NAME)
        return is_resource_name(element->name) || is_one_of(element->name, "grid Load Cpu MemSize");
    EACH (part, element->parts)
        if (element_names_grid(part))
            return true;
    return false;
}
