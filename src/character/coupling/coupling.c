// The characters' part in a step of the rigid-body solver.
#include "character/coupling/ground_forces.h"
#include "character/coupling/proxy.h"

bool characters_prepare(Characters *characters, Space *space, const Step *step) {
    uint32_t count = characters->all.count;
    characters->couplings.count = 0;
    if (count == 0) return true;
    if (!characters_reserve(characters, space, 0)) return false;
    characters->couplings.count = count;
    for (uint32_t i = 0; i < count; i++) {
        Coupling *coupling = &characters->couplings.items[i];
        coupling->ground_row = coupling->proxy = NO_INDEX;
        coupling->push_count = 0;
        coupling->moved = false;
        coupling->squeeze = v3_splat(0);
    }
    if (!(space->broad.occupied & IN_DYNAMIC)) return true;
    CharacterJob job = {characters, space, step, NULL};
    for (uint32_t i = 0; i < count; i++) {
        if (!ARRAY_RESERVE_MORE(space->allocator, space->rows, MAX_GROUND_ROWS + MAX_PROXY_ROWS) ||
            !ARRAY_RESERVE(space->allocator, space->proxies, count))
            return false;
        add_ground_rows(&characters->all.items[i], &characters->couplings.items[i], space, step);
        if (!add_proxy(&job, i)) return false;
    }
    return true;
}

void characters_cancel(Characters *characters, Space *space) {
    for (uint32_t i = 0; i < characters->couplings.count; i++)
        if (characters->couplings.items[i].proxy != NO_INDEX) remove_proxy(&characters->all.items[i], space);
}

void characters_read_solver(Characters *characters, Space *space, const Step *step) {
    for (uint32_t i = 0; i < characters->all.count; i++) {
        Character *character = &characters->all.items[i];
        Coupling *coupling = &characters->couplings.items[i];
        read_ground_rows(character, coupling, space, step);
        if (coupling->proxy == NO_INDEX) continue;
        read_proxy(character, coupling, space, step->seconds);
        remove_proxy(character, space);
    }
}
