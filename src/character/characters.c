#include "character/characters.h"

void characters_release(Characters *characters, Heap *heap) { (void)characters, (void)heap; }

void characters_remove(Characters *characters, Space *space, uint32_t body) {
    (void)characters, (void)space, (void)body;
}

void characters_begin_frame(Characters *characters) { (void)characters; }

void characters_step(Characters *characters, Space *space, const Step *step) {
    (void)characters, (void)space, (void)step;
}
