#include "view/drag.h"

#include "level/level.h"
#include "window/list.h"

#define ANGULAR_FREQUENCY 16.0f // Radians a second. Under Earth's gravity, what is held sags by 4 cm.
#define MAX_ACCELERATION 25.0f  // Metres a second squared, along each axis.
#define STAND_OFF 0.3f          // Metres that the cursor stays in front of the level.

typedef struct Neighbours {
    uint64_t key;
    thud_body *value; // An stb_ds array.
} Neighbours;

static void add_neighbour(Neighbours **graph, thud_body from, thud_body to) {
    thud_body *list = hmget(*graph, from.id);
    arrput(list, to);
    hmput(*graph, from.id, list);
}

// Of the body and all the dynamic bodies that joints tie to it: a ragdoll is lifted by its hand.
static float joined_mass(const thud_world *world, thud_body body) {
    thud_joint *joints = NULL;
    Neighbours *graph = NULL;
    arrsetlen(joints, thud_world_joints(world, NULL, 0));
    thud_world_joints(world, joints, arrlenu(joints));
    for (size_t i = 0; i < arrlenu(joints); i++) {
        thud_joint_state joint = thud_joint_get_state(world, joints[i]);
        if (!joint.a.id) continue;
        add_neighbour(&graph, joint.a, joint.b);
        add_neighbour(&graph, joint.b, joint.a);
    }
    float mass = 0;
    thud_body *pending = NULL;
    arrput(pending, body);
    while (arrlen(pending)) {
        thud_body next = arrpop(pending), *list = hmget(graph, next.id);
        float own = thud_body_get_state(world, next).mass;
        if (own == 0 || (!list && mass > 0)) continue; // Not dynamic, or counted already.
        mass += own;
        for (size_t i = 0; i < arrlenu(list); i++) arrput(pending, list[i]);
        arrfree(list);
        (void)hmdel(graph, next.id);
    }
    for (ptrdiff_t i = 0; i < hmlen(graph); i++) arrfree(graph[i].value);
    hmfree(graph);
    arrfree(pending);
    arrfree(joints);
    return mass;
}

void drag_grab(Drag *drag, thud_world *world, thud_ray ray) {
    thud_hit hit;
    if (!thud_cast_ray(world, ray, NULL, &hit) || thud_body_get_state(world, hit.body).type != THUD_DYNAMIC) return;
    float mass = joined_mass(world, hit.body);
    thud_joint_def def = thud_joint_defaults();
    def.type = THUD_JOINT_FREE;
    def.b = hit.body;
    def.anchor = hit.point;
    def.axis = thud_xyz(1, 0, 0);
    def.axis_y = thud_xyz(0, 1, 0);
    for (int i = 0; i < 3; i++) {
        // Critically damped. The motors, at speed zero, are friction that stills a swing.
        def.axes[THUD_AXIS_MOVE_X + i].spring =
            (thud_joint_spring){.stiffness = mass * ANGULAR_FREQUENCY * ANGULAR_FREQUENCY,
                                .damper = 2 * mass * ANGULAR_FREQUENCY,
                                .strength = mass * MAX_ACCELERATION};
        def.axes[THUD_AXIS_TURN_X + i].motor.strength = mass * body_radius(world, hit.body);
    }
    *drag = (Drag){thud_joint_create(world, &def), hit.distance, hit.point, hit.point};
}

void drag_aim(Drag *drag, thud_world *world, thud_ray ray) {
    thud_hit hit;
    ray.length = drag->distance;
    if (thud_cast_ray(world, ray, &(thud_filter){.kinds = THUD_FIND_STATIC}, &hit))
        drag->target = thud_add(hit.point, thud_scale(hit.normal, STAND_OFF));
    else
        drag->target = thud_add(ray.origin, thud_scale(ray.direction, ray.length));
    thud_vec3 offset = thud_sub(drag->target, drag->start);
    for (thud_joint_axis axis = THUD_AXIS_MOVE_X; axis <= THUD_AXIS_MOVE_Z; axis++) {
        thud_axis_def def = thud_joint_get_axis(world, drag->joint, axis);
        def.spring.target = axis == THUD_AXIS_MOVE_X ? offset.x : axis == THUD_AXIS_MOVE_Y ? offset.y : offset.z;
        thud_joint_set_axis(world, drag->joint, axis, def);
    }
}

void drag_release(Drag *drag, thud_world *world) {
    if (thud_joint_exists(world, drag->joint)) thud_joint_destroy(world, drag->joint);
    *drag = (Drag){0};
}
