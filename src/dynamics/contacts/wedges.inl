// Finds the overlaps that no force can part. They are borne, or error control would refine them without end.
#ifndef DYNAMICS_CONTACTS_WEDGES_INL
#define DYNAMICS_CONTACTS_WEDGES_INL

#include "dynamics/contacts/audit.inl"

// A shallower overlap is pushed out too softly to matter.
static float min_wedged_depth(const Solver *solver) { return LOADED_DEPENETRATION_SPEED / 4 / solver->contact.rate; }

static bool is_between_links(const Solver *solver, const ConstraintRef *constraint) {
    const uint32_t *awake = solver->sim->dynamics->awake.items;
    return solver->jointed && constraint->a < SIDE_KINEMATIC &&
           rigid_of(solver->sim, awake[constraint->a])->first_joint != NO_INDEX &&
           rigid_of(solver->sim, awake[constraint->b])->first_joint != NO_INDEX;
}

static float mass_of_pair(const Solver *solver, const Lanes *lanes, uint32_t lane) {
    return body_of_side(solver, lanes, 0, lane)->mass + body_of_side(solver, lanes, 1, lane)->mass;
}

static float total_load(const Contact *contact) {
    const float *loads = contact->normal_impulses;
    return loads[0] + loads[1] + (loads[2] + loads[3]);
}

// Whether another contact of the same pair pushes straight back at this one, as on a leg that is jammed between two.
static bool is_pinched(const Dynamics *dynamics, const ConstraintRef *constraint) {
    const Contact *own = &dynamics->contacts.items[constraint->id];
    for (uint32_t id = dynamics->pairs.items[constraint->pair].contact; id != NO_INDEX;
         id = dynamics->contact_tags.items[id].next) {
        const Contact *other = &dynamics->contacts.items[id];
        Vec3 between = v3_sub(other->arm, own->arm);
        if (v3_dot(other->normal, own->normal) < -MIN_MATCH_COSINE && 2 * total_load(other) > total_load(own) &&
            fabsf(v3_dot(between, own->normal)) > MIN_MATCH_COSINE * v3_length(between))
            return true;
    }
    return false;
}

// A contact is jammed if a force that would fling all that it bears has hardly moved it. If it lies deeper than its
// load explains, it may then go as much deeper as lets what it presses against relax. Where the load comes back to it,
// through joints or from the same pair, it is the contact's own doing, and the contact yields as far as any may.
static void note_wedged_contacts(const Solver *solver, const ContactBlock *block, uint32_t lane) {
    const Dynamics *dynamics = solver->sim->dynamics;
    Wide progress = w_zero(), excess = w_zero(), depth = w_zero(), strain = w_zero();
    for (uint32_t i = 0; i < block->lanes.points; i++) {
        Wide separation = ROW(points[i].separation);
        Wide give =
            w_mul(w_mul(ROW(points[i].normal_impulse), ROW(points[i].compliance)), w_splat(1 / solver->contact.rate));
        Wide own = w_sub(w_negate(separation), give);
        progress =
            w_select(w_greater(own, excess), w_abs(w_sub(separation, ROW(points[i].first_separation))), progress);
        excess = w_max(excess, own);
        depth = w_max(depth, w_negate(separation));
        strain = w_max(strain, give);
    }
    Wide wedged = block->lanes.options & LANES_WEDGED ? ROW(wedged_depth) : w_zero();
    Wide least_progress = w_mul(loaded_parting_speed(solver, w_mul(depth, w_splat(solver->contact.rate))),
                                w_splat(WEDGED_PROGRESS * solver->sim->step.seconds));
    uint32_t stuck = m_bits(w_less(progress, least_progress));
    uint32_t unexplained = m_bits(w_greater(w_sub(excess, wedged), w_splat(min_wedged_depth(solver))));
    float depths[LANES], strains[LANES], limits[LANES], wedged_depths[LANES];
    w_store(wedged_depths, wedged);
    w_store(depths, depth);
    w_store(strains, strain);
    w_store(limits, max_contact_depth(solver, block, lane));
    for (uint32_t left = accepted_lanes(&block->lanes) >> lane & ((1U << LANES) - 1); left; left &= left - 1) {
        uint32_t i = lowest_bit(left);
        float borne = wedged_depths[i];
        bool was_wedged = borne > 0;
        // A register of shallow ones is skipped, so each must be left as it is.
        if (!was_wedged && depths[i] <= min_wedged_depth(solver)) continue;
        const ConstraintRef *constraint = block->lanes.constraints[lane + i];
        const Island *island = island_of(&dynamics->work, constraint->b);
        // The mass that the contact's force would fling.
        float flung = block->impulse[lane + i] / (DEPENETRATION_ACCELERATION * solver->sim->step.seconds);
        if (!(stuck >> i & 1) || !island->refinement) flung = 0;
        if (flung > island->mass && (unexplained >> i & 1))
            borne = depths[i] + min_f(2 * strains[i], MAX_CONTACT_DEPTH);
        if (((was_wedged || flung > island->mass) && is_between_links(solver, constraint)) ||
            ((was_wedged || flung > mass_of_pair(solver, &block->lanes, lane + i)) && is_pinched(dynamics, constraint)))
            borne = max_f(borne, limits[i]);
        if (borne == 0) continue;
        extras_of_lane(solver, &block->lanes, lane + i)->wedged_depth = min_f(borne, 2 * depths[i]);
        dynamics->contact_tags.items[constraint->id].flags |= CONTACT_UNUSUAL;
    }
}

#endif
