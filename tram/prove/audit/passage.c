#include "tram/prove/audit/passage.h"

Modules passage_layers(const Reduced *reduced)
{
    Modules upwards = {0}, layers = {0};
    for (Module *layer = reduced->module; layer && layer != reduced->opened; layer = layer->base)
        PUSH(upwards, layer);
    for (size_t i = upwards.count; i-- > 0;)
        PUSH(layers, upwards.items[i]);
    return layers;
}

Assumptions passage_equations(const Reduced *reduced)
{
    Assumptions equations = {0};
    Modules layers = passage_layers(reduced);
    EACH (layer, layers)
        EACH (axiom, layer->axioms)
            if (!axiom->transition && axiom->place.source)
                PUSH(equations, axiom);
    return equations;
}
