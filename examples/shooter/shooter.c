// The logic of a small shooter, without its graphics: a level file with named markers, a hinged door, a jump pad,
// hitscan, grenades with knockback, and footsteps by material. A script stands in for the player.
//
//     shooter level.gltf
#include <stdio.h>
#include <string.h>
#include <thud/io.h>

enum { MAX_GRENADES = 8, MAX_BLASTED = 32 };

static const float RUN_SPEED = 5, STRIDE = 1.6F, THROW_SPEED = 8, BLAST_RADIUS = 5, BLAST_SPEED = 12;
static const double FUSE_SECONDS = 1.5;

typedef struct Grenade {
    thud_body body;
    double fuse;
} Grenade;

typedef struct Game {
    thud_model *level;
    thud_world *world;
    thud_character player, guard;
    thud_body door, doorway, pad;
    thud_move_def door_swing;
    thud_vec3 pad_launch;
    Grenade grenades[MAX_GRENADES];
    float walked;
    // What has happened.
    bool door_open, heard_stone, heard_metal;
    int guard_hits, knockbacks;
} Game;

static void print_error(void *context, const thud_error *error) {
    (void)context;
    fprintf(stderr, "%s\n", error->message);
}

static thud_body add_body(Game *game, thud_body_type type, thud_shape shape, thud_transform transform) {
    thud_body_def def = thud_body_defaults();
    def.type = type;
    def.shape = shape;
    def.position = transform.position;
    def.rotation = transform.rotation;
    def.scale = transform.scale;
    thud_body body = thud_body_create(game->world, &def);
    thud_shape_release(&shape);
    return body;
}

static thud_body add_trigger(Game *game, thud_shape shape, thud_vec3 position) {
    thud_body_def def = thud_body_defaults();
    def.shape = shape;
    def.position = position;
    def.sensor = true;
    return thud_body_create(game->world, &def);
}

static thud_character spawn(Game *game, const thud_node *marker) {
    thud_character_def def = thud_character_defaults();
    def.position = marker->transform.position;
    def.yaw = thud_frame_heading(thud_frame_from_transform(marker->transform)).yaw;
    return thud_character_create(game->world, &def);
}

static bool build_level(Game *game) {
    const thud_model *level = game->level;
    const thud_node *door = thud_model_find(level, "door"), *hinge = thud_model_find(level, "hinge");
    const thud_node *pad = thud_model_find(level, "jump pad");
    const thud_node *player = thud_model_find(level, "player start"), *guard = thud_model_find(level, "guard start");
    if (!door || !hinge || !pad || !player || !guard) return false;

    add_body(game, THUD_STATIC, thud_model_shape(level, &door, 1, NULL, NULL), thud_transform_at(thud_xyz(0, 0, 0)));
    game->door = add_body(game, THUD_KINEMATIC, thud_mesh_create(&door->mesh, NULL, NULL), door->transform);
    game->doorway = add_trigger(game, thud_box(2, 2, 6), door->transform.position);
    game->door_swing = thud_move_defaults();
    game->door_swing.seconds = (float)thud_property_number(&hinge->properties, "seconds", 1);
    game->door_swing.angle = (float)thud_property_number(&hinge->properties, "degrees", 90) * THUD_DEGREE;
    game->door_swing.ease = THUD_EASE_SMOOTH;
    game->door_swing.about_pivot = true;
    game->door_swing.pivot = hinge->transform.position;

    game->pad = add_trigger(game, thud_box(1.5F, 0.2F, 1.5F), pad->transform.position);
    game->pad_launch = thud_property_vec3(&pad->properties, "launch", thud_xyz(0, 8, 0));
    game->player = spawn(game, player);
    game->guard = spawn(game, guard);
    return thud_world_error(game->world).code == THUD_OK;
}

static void shoot(Game *game) {
    thud_frame eye = thud_character_eye(game->world, game->player);
    thud_hit hit;
    if (!thud_cast_ray(game->world, (thud_ray){eye.position, eye.front, 100},
                       &(thud_filter){.ignore = game->player.body}, &hit))
        return;
    bool guard = hit.body.id == game->guard.body.id;
    const char *material = thud_model_material(game->level, hit.material);
    printf("shot %s, %.1f m away\n", guard ? "the guard" : material ? material : "something", hit.distance);
    game->guard_hits += guard;
}

static void throw_grenade(Game *game) {
    Grenade *grenade = game->grenades;
    while (grenade->body.id)
        if (++grenade == game->grenades + MAX_GRENADES) return;
    thud_frame eye = thud_character_eye(game->world, game->player);
    thud_body_def def = thud_body_defaults();
    def.type = THUD_PROJECTILE;
    def.shape = thud_sphere(0.06F);
    def.position = eye.position;
    def.velocity = thud_scale(eye.front, THROW_SPEED);
    def.owner = game->player.body;
    def.bounce = 0.3F;
    def.slide = 0.3F;
    *grenade = (Grenade){thud_body_create(game->world, &def), FUSE_SECONDS};
}

// Throws back each character that the blast can see, harder the nearer it is.
static void explode(Game *game, thud_vec3 centre) {
    thud_hit hits[MAX_BLASTED];
    size_t count = thud_overlap(game->world, thud_sphere(BLAST_RADIUS), thud_transform_at(centre),
                                &(thud_filter){.kinds = THUD_FIND_CHARACTERS}, hits, MAX_BLASTED);
    for (size_t i = 0; i < count && i < MAX_BLASTED; i++) {
        thud_ray sight = thud_ray_between(centre, thud_body_get_state(game->world, hits[i].body).centre);
        thud_filter cover = {.kinds = THUD_FIND_STATIC | THUD_FIND_KINEMATIC};
        if (sight.length > BLAST_RADIUS || thud_cast_ray_any(game->world, sight, &cover)) continue;
        float speed = BLAST_SPEED * (1 - sight.length / BLAST_RADIUS);
        thud_character_push(game->world, thud_character_of(game->world, hits[i].body),
                            thud_scale(thud_normalize(sight.direction), speed));
        printf("the blast throws someone at %.1f m/s\n", speed);
        game->knockbacks++;
    }
}

static void burn_fuses(Game *game, double seconds) {
    for (Grenade *grenade = game->grenades; grenade < game->grenades + MAX_GRENADES; grenade++) {
        grenade->fuse -= seconds;
        if (!grenade->body.id || grenade->fuse > 0) continue;
        explode(game, thud_body_transform(game->world, grenade->body).position);
        thud_body_destroy(game->world, grenade->body);
        *grenade = (Grenade){0};
    }
}

static void play_footsteps(Game *game, double seconds) {
    thud_character_state state = thud_character_get_state(game->world, game->player);
    if (!state.grounded) return;
    game->walked += thud_length(state.velocity) * (float)seconds;
    const char *material = thud_model_material(game->level, state.ground_material);
    if (!material || (game->walked < STRIDE && state.landing_speed < 2)) return;
    game->walked = 0;
    printf("%s on %s\n", state.landing_speed < 2 ? "footstep" : "landing", material);
    game->heard_stone |= strcmp(material, "stone") == 0;
    game->heard_metal |= strcmp(material, "metal") == 0;
}

static void react(Game *game, const thud_event *event) {
    // Null for anything but a character, so a grenade opens no door.
    thud_character visitor = thud_character_of(game->world, event->b);
    if (event->kind == THUD_EVENT_ARRIVED && event->a.id == game->door.id) puts("the door is open");
    if (event->kind == THUD_EVENT_CRUSHED) thud_move_cancel(game->world, event->a);
    if (event->kind != THUD_EVENT_BEGIN || !visitor.body.id) return;
    if (event->a.id == game->pad.id) thud_character_push(game->world, visitor, game->pad_launch);
    if (event->a.id == game->doorway.id && !game->door_open)
        game->door_open = thud_move_start(game->world, game->door, &game->door_swing) == THUD_OK;
}

static void aim(Game *game, thud_vec3 target) {
    thud_frame eye = thud_character_eye(game->world, game->player);
    thud_frame_look_at(&eye, target, thud_xyz(0, 1, 0), NULL);
    thud_heading heading = thud_frame_heading(eye);
    thud_character_look(game->world, game->player, heading.yaw, heading.pitch);
}

// Shoots the shut door, runs through it and over the pad to the balcony, then attacks the guard below.
static void follow_script(Game *game, int frame) {
    thud_character_steer(game->world, game->player, (thud_input){.forward = frame < 400 ? 1 : 0, .speed = RUN_SPEED});
    if (frame == 550) aim(game, thud_body_get_state(game->world, game->guard.body).centre);
    if (frame == 0 || frame == 550) shoot(game);
    if (frame == 560) throw_grenade(game);
}

static bool play(Game *game) {
    const double seconds = 0.01;
    for (int frame = 0; frame < 800; frame++) {
        follow_script(game, frame);
        thud_world_advance(game->world, seconds);
        thud_events events = thud_world_events(game->world);
        for (size_t i = 0; i < events.count; i++) react(game, &events.items[i]);
        burn_fuses(game, seconds);
        play_footsteps(game, seconds);
    }
    bool on_balcony = thud_character_get_state(game->world, game->player).position.y > 2.9F;
    return on_balcony && game->heard_stone && game->heard_metal && game->guard_hits == 1 && game->knockbacks == 1 &&
           thud_world_error(game->world).code == THUD_OK;
}

int main(int argc, char **argv) {
    thud_error error;
    thud_world_def def = thud_world_defaults();
    def.on_error = print_error;
    Game game = {.level = thud_model_load(argc > 1 ? argv[1] : "level.gltf", NULL, &error)};
    if (game.level) game.world = thud_world_create(&def, &error);
    if (!game.world) print_error(NULL, &error);

    bool built = game.world && build_level(&game), won = built && play(&game);
    if (game.world)
        puts(won ? "all went to plan" : built ? "the plan failed" : "the level lacks a node, or has a bad one");
    thud_world_destroy(game.world);
    thud_model_destroy(game.level);
    return won ? 0 : 1;
}
