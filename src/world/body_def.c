#include "world/body_def.h"

#include "shapes/mass.h"
#include "space/rules/volumes.h"
#include "world/def_checks.h"

// Kilograms. Between these, products of masses and speeds stay well inside a float's range.
static const float MIN_MASS = 1e-9F, MAX_MASS = 1e15F;
static const float MAX_GRAVITY_SCALE = 1e3F, MAX_DAMPING = 1e4F, MAX_SLIDE = 10, MAX_WATER_SCALE = 1e3F,
                   MAX_INERTIA = 1e27F;
enum { ALL_LOCKS = 63 };

thud_body_def thud_body_defaults(void) {
    return (thud_body_def){.rotation = quat_identity(),
                           .scale = {1, 1, 1},
                           .layers = 1,
                           .mask = UINT32_MAX,
                           .friction = 0.5F,
                           .density = 1000,
                           .mass = THUD_MASS_FROM_DENSITY,
                           .gravity_scale = 1,
                           .slide = 1,
                           .buoyancy = 1,
                           .water_drag = 1,
                           .can_sleep = true,
                           .tag = DEF_TAG};
}

static bool check_body_type(const thud_body_def *def, thud_error *error) {
    bool solid = shape_is_convex(&def->shape) || def->shape.kind == THUD_SHAPE_COMPOUND;
    if (def->type == THUD_CHARACTER)
        return refuse(error, THUD_ERROR_ARGUMENT, "type is THUD_CHARACTER: make characters with thud_character_create");
    if ((uint32_t)def->type > THUD_CHARACTER)
        return refuse(error, THUD_ERROR_ARGUMENT, "type is %d, which is no body type", (int)def->type);
    if (def->shape.kind == THUD_SHAPE_PLANE && def->type != THUD_STATIC)
        return refuse(error, THUD_ERROR_ARGUMENT, "shape is a plane, which only a static body can have: use a box");
    if (def->type == THUD_STATIC && !(v3_is_zero(def->velocity) && v3_is_zero(def->spin)))
        return refuse(error, THUD_ERROR_ARGUMENT, "%s is not zero, but a static body cannot move: make it kinematic",
                      v3_is_zero(def->spin) ? "velocity" : "spin");
    if (def->type < THUD_DYNAMIC) return true;
    if (!solid)
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "shape is a mesh or height field, which has no inside to give a %s: use a hull or a compound, or "
                      "make the body kinematic",
                      def->type == THUD_DYNAMIC ? "dynamic body its mass" : "projectile its mass");
    return !def->sensor || def->type != THUD_PROJECTILE ||
           refuse(error, THUD_ERROR_ARGUMENT, "sensor is set, but a projectile cannot be one: attach a sensor to it");
}

static bool check_positive(float value, const char *name, thud_error *error) {
    return (value > 0 && value <= FLT_MAX) || refuse(error, THUD_ERROR_ARGUMENT,
                                                     "%s is %g, but must be a finite number above zero; for a body "
                                                     "that nothing moves, make it static or kinematic",
                                                     name, (double)value);
}

static bool check_given_inertia(Vec3 inertia, thud_error *error) {
    if (!check_vector(inertia, MAX_INERTIA, "inertia", error)) return false;
    return v3_is_zero(inertia) || v3_min_component(inertia) > 0 ||
           refuse(error, THUD_ERROR_ARGUMENT,
                  "inertia must be above zero about all three axes, or all zero to take it from the shape; to stop "
                  "turning, use locks");
}

static bool check_body_numbers(const thud_body_def *def, thud_error *error) {
    return check_vector(def->velocity, THUD_MAX_SPEED, "velocity", error) &&
           check_vector(def->spin, THUD_MAX_SPIN, "spin", error) &&
           check_range(def->friction, 0, MAX_FRICTION, "friction", error) &&
           check_range(def->bounce, 0, 1, "bounce", error) &&
           check_range(def->rolling_resistance, 0, MAX_FRICTION, "rolling_resistance", error) &&
           check_positive(def->density, "density", error) && check_positive(def->mass, "mass", error) &&
           (def->custom_centre ? check_point(def->centre, "centre", error)
                               : check_left_alone(v3_is_zero(def->centre), "centre", "custom_centre", error)) &&
           check_given_inertia(def->inertia, error) &&
           check_range(def->gravity_scale, -MAX_GRAVITY_SCALE, MAX_GRAVITY_SCALE, "gravity_scale", error) &&
           check_range(def->linear_damping, 0, MAX_DAMPING, "linear_damping", error) &&
           check_range(def->angular_damping, 0, MAX_DAMPING, "angular_damping", error) &&
           check_range(def->buoyancy, 0, MAX_WATER_SCALE, "buoyancy", error) &&
           check_range(def->water_drag, 0, MAX_WATER_SCALE, "water_drag", error) &&
           check_range(def->slide, 0, MAX_SLIDE, "slide", error) && check_event_kinds(def->events, "events", error) &&
           (def->locks <= ALL_LOCKS ||
            refuse(error, THUD_ERROR_ARGUMENT, "locks is %u, but must be made of THUD_LOCK_ bits",
                   (unsigned)def->locks));
}

static uint32_t flags_from_def(const thud_world *world, const thud_body_def *def) {
    bool sleeps = def->type == THUD_DYNAMIC && def->asleep && def->can_sleep && world->settings.sleep &&
                  v3_is_zero(def->velocity) && v3_is_zero(def->spin);
    return (def->type == THUD_STATIC || sleeps ? 0U : BODY_AWAKE) | (def->sensor ? BODY_SENSOR : 0U) |
           (def->ladder ? BODY_LADDER : 0U) | (def->one_way ? BODY_ONE_WAY : 0U) | (def->smooth ? BODY_SMOOTH : 0U) |
           (def->can_sleep ? BODY_CAN_SLEEP : 0U) | (def->custom_centre ? BODY_CUSTOM_CENTRE : 0U) |
           (def->buoyancy != 1 || def->water_drag != 1 ? BODY_OWN_FLOTATION : 0U);
}

static bool mass_from_def(const thud_body_def *def, Body *body, thud_error *error) {
    if (def->custom_centre) body->local_centre = v3_mul(def->centre, def->scale);
    if (!check_point(body->local_centre, "centre", error)) return false;
    if (def->type == THUD_STATIC || shape_has_triangles(&def->shape)) return true;
    MassProperties properties = shape_mass_properties(&def->shape, def->scale);
    if (!def->custom_centre) body->local_centre = properties.centre;
    if (def->type == THUD_KINEMATIC) return true;
    bool given = def->mass != THUD_MASS_FROM_DENSITY;
    body->mass = given ? def->mass : def->density * properties.volume;
    if (!check_range(body->mass, MIN_MASS, MAX_MASS, given ? "mass" : "density times volume", error)) return false;
    // A radius of gyration within the limits on size.
    Vec3 spread = v3_scale(def->inertia, 1 / body->mass);
    return v3_is_zero(def->inertia) ||
           (v3_max_component(spread) >= THUD_MIN_SIZE * THUD_MIN_SIZE / 16 &&
            v3_max_component(spread) <= THUD_MAX_COORDINATE * THUD_MAX_COORDINATE) ||
           refuse(error, THUD_ERROR_ARGUMENT, "inertia is %g times the mass, which no body of an allowed size has",
                  (double)v3_max_component(spread));
}

bool body_from_def(const thud_world *world, thud_body_def *def, Body *body, thud_error *error) {
    Transform transform = {def->position, def->rotation, def->scale};
    if (!check_tag(def->tag, "thud_body_defaults", error) || !check_transform(&transform, error) ||
        !shape_check(&def->shape, def->scale, "shape", error) || !check_body_numbers(def, error) ||
        !check_body_type(def, error))
        return false;
    def->rotation = transform.rotation;
    *body = (Body){.transform = transform,
                   .velocity = def->velocity,
                   .gravity_scale = def->gravity_scale,
                   .angular_velocity = def->spin,
                   .friction = def->friction,
                   .restitution = def->bounce,
                   .rolling_resistance = def->rolling_resistance,
                   .shape = def->shape,
                   .type = def->type,
                   .flags = flags_from_def(world, def),
                   .slot = NO_INDEX,
                   .layers = def->layers,
                   .mask = def->mask,
                   .material = def->material,
                   .events = def->events,
                   .user_data = def->user_data};
    if (!mass_from_def(def, body, error)) return false;
    if (def->disabled) {
        body->type = THUD_STATIC;
        body->flags = (body->flags | BODY_DISABLED) & ~(uint32_t)BODY_AWAKE;
    }
    return true;
}

thud_body_def thud_body_get_def(const thud_world *world, thud_body handle) {
    uint32_t index = world_find_body(world, handle, "body");
    if (index == NO_INDEX) return (thud_body_def){0};
    const Body *body = space_body(&world->space, index);
    thud_body_def def = thud_body_defaults();
    def.type = world_type_of(world, index);
    def.shape = body->shape;
    def.position = body->transform.position;
    def.rotation = body->transform.rotation;
    def.scale = body->transform.scale;
    // A step can leave them a little past the limits, and this definition must be one that thud_body_set_def takes.
    def.velocity = v3_clamp(body->velocity, THUD_MAX_SPEED);
    def.spin = v3_clamp(body->angular_velocity, THUD_MAX_SPIN);
    def.gravity_scale = body->gravity_scale;
    def.layers = body->layers;
    def.mask = body->mask;
    def.material = body->material;
    def.events = body->events;
    def.user_data = body->user_data;
    def.friction = body->friction;
    def.bounce = body->restitution;
    def.rolling_resistance = body->rolling_resistance;
    def.sensor = body->flags & BODY_SENSOR;
    def.ladder = body->flags & BODY_LADDER;
    def.one_way = body->flags & BODY_ONE_WAY;
    def.smooth = body->flags & BODY_SMOOTH;
    def.custom_centre = body->flags & BODY_CUSTOM_CENTRE;
    def.can_sleep = body->flags & BODY_CAN_SLEEP;
    def.asleep = body->type == THUD_DYNAMIC && !(body->flags & BODY_AWAKE);
    if (body->type != THUD_CHARACTER && !(body->flags & BODY_BOUNDS)) dynamics_describe(&world->dynamics, index, &def);
    // Likewise for what a save may hold.
    def.events &= THUD_EVENTS_ALL;
    if (!def.custom_centre) def.centre = v3_splat(0);
    if (body->type == THUD_KINEMATIC || body->type == THUD_PROJECTILE)
        motion_describe(&world->motion, &world->space, index, &def);
    def.buoyancy = space_flotation(&world->space, index).buoyancy;
    def.water_drag = space_flotation(&world->space, index).drag;
    def.disabled = body->flags & BODY_DISABLED;
    if (def.disabled && def.type == THUD_PROJECTILE) {
        def.slide = world->disabled.items[body->slot].slide;
        def.owner = space_handle(&world->space, space_find(&world->space, world->disabled.items[body->slot].owner));
    }
    return def;
}
