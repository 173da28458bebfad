// Two peers each simulate the whole game. The other player's input arrives late, so a peer guesses it, and rolls
// back when the guess was wrong. Both end with the same hash.
#include <stdio.h>
#include <stdlib.h>
#include <thud/thud.h>

enum { PLAYERS = 2, STEPS = 240, DELAY = 6, KEPT = DELAY + 1 };

typedef struct Buttons {
    int right, forward, jump;
} Buttons;

typedef struct Snapshot {
    void *bytes;
    size_t capacity;
} Snapshot;

typedef struct Peer {
    thud_world *world;
    thud_character players[PLAYERS];
    Buttons inputs[STEPS][PLAYERS]; // known or guessed
    Snapshot before[KEPT];          // the world before each of the latest steps
    int rollbacks;
} Peer;

static void check(const thud_world *world, thud_result result) {
    if (result == THUD_OK) return;
    (void)fprintf(stderr, "%s\n", thud_world_error(world).message);
    exit(EXIT_FAILURE);
}

// Stands in for a gamepad: both players run through the crates, weaving and jumping.
static Buttons read_buttons(int player, int step) {
    return (Buttons){.right = player ? -1 : 1, .forward = (step / 25 + player) % 3 - 1, .jump = step % 70 == 50};
}

// Both peers make the same things in the same order, so their handles agree.
static void start(Peer *peer) {
    peer->world = thud_world_create(NULL, NULL);
    thud_body_def body = thud_body_defaults();
    body.shape = thud_plane();
    thud_body_create(peer->world, &body);
    body.type = THUD_DYNAMIC;
    body.shape = thud_box(0.6F, 0.6F, 0.6F);
    body.mass = 5;
    for (int row = 0; row < 3; row++) {
        for (int column = -2; column <= 2; column++) {
            body.position = thud_xyz(0, 0.3F + 0.6F * (float)row, 0.7F * (float)column);
            thud_body_create(peer->world, &body);
        }
    }
    thud_character_def player = thud_character_defaults();
    for (int i = 0; i < PLAYERS; i++) {
        player.position = thud_xyz(i ? 3 : -3, 0, 0);
        peer->players[i] = thud_character_create(peer->world, &player);
    }
    check(peer->world, thud_world_error(peer->world).code);
}

static void simulate(Peer *peer, int step) {
    Snapshot *snapshot = &peer->before[step % KEPT];
    size_t size = thud_world_snapshot_size(peer->world);
    if (size > snapshot->capacity) {
        free(snapshot->bytes);
        *snapshot = (Snapshot){malloc(2 * size), 2 * size};
    }
    check(peer->world, thud_world_snapshot(peer->world, snapshot->bytes, snapshot->capacity));
    for (int i = 0; i < PLAYERS; i++) {
        Buttons held = peer->inputs[step][i];
        thud_input input = {.right = (float)held.right, .forward = (float)held.forward, .speed = 3, .jump = held.jump};
        check(peer->world, thud_character_steer(peer->world, peer->players[i], input));
    }
    check(peer->world, thud_world_step(peer->world));
}

// The other player's real buttons for an earlier step have come.
static void receive(Peer *peer, int player, int step, Buttons real) {
    Buttons guess = peer->inputs[step][player];
    if (guess.right != real.right || guess.forward != real.forward || guess.jump != real.jump) {
        // The new guess is that these buttons stay held.
        for (int later = step; later < STEPS; later++) peer->inputs[later][player] = real;
        int now = (int)thud_world_step_count(peer->world);
        const Snapshot *snapshot = &peer->before[step % KEPT];
        check(peer->world, thud_world_restore(peer->world, snapshot->bytes, snapshot->capacity));
        for (int again = step; again < now; again++) simulate(peer, again);
        peer->rollbacks++;
    }
    thud_world_forget_snapshots(peer->world, (uint64_t)step + 1);
}

int main(void) {
    static Peer peers[PLAYERS];
    for (int i = 0; i < PLAYERS; i++) start(&peers[i]);
    for (int step = 0; step < STEPS + DELAY; step++) {
        for (int me = 0; me < PLAYERS; me++) {
            if (step >= DELAY) receive(&peers[me], !me, step - DELAY, read_buttons(!me, step - DELAY));
            if (step >= STEPS) continue;
            peers[me].inputs[step][me] = read_buttons(me, step);
            simulate(&peers[me], step);
        }
    }

    bool same = thud_world_hash(peers[0].world) == thud_world_hash(peers[1].world);
    for (int i = 0; i < PLAYERS; i++) {
        printf("peer %d rolled back %d times, and ends on %016llx\n", i, peers[i].rollbacks,
               (unsigned long long)thud_world_hash(peers[i].world));
        for (int k = 0; k < KEPT; k++) free(peers[i].before[k].bytes);
        thud_world_destroy(peers[i].world);
    }
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
