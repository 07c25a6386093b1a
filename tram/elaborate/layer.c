#include "tram/elaborate/layer.h"

#include "tram/module/signature.h"

#include <assert.h>

/* Only a subsort can make a signature fail, and these layers add none. */
static const Signature *signature_of_layer(Module *layer, const TramHost *host)
{
    assert(layer->base->signature);
    const Signature *signature = signature_of(layer, host);
    assert(signature);
    return signature;
}

Module *layer_with_constants(Module *base, const TramHost *host, const Variable *constants, size_t count)
{
    Module *layer = module_new_layer(base, base->name);
    for (size_t i = 0; i < count; i++) {
        Declaration *constant = NEW(Declaration, .notation.name = constants[i].name, .result = constants[i].sort,
                                    .attributes.precedence = -1, .owner = layer);
        PUSH(constant->notation.parts, constants[i].name);
        PUSH(layer->declarations, constant);
    }
    signature_of_layer(layer, host);
    return layer;
}

Module *layer_with_axioms(Module *base, const TramHost *host, Axioms axioms)
{
    Module *layer = module_new_layer(base, base->name);
    const Signature *signature = signature_of_layer(layer, host);
    EACH (axiom, axioms) {
        axiom.left = signature_import(signature, axiom.left);
        axiom.right = signature_import(signature, axiom.right);
        axiom.condition = signature_import(signature, axiom.condition);
        PUSH(layer->axioms, duplicate(&axiom, sizeof axiom));
    }
    return layer;
}
