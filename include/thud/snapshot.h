/** @file
 * Rollback and saving.
 *
 * A *snapshot* is quick, and goes back only into the world that it came from. A *save* is portable:
 * it loads on any machine and in any later version, into a world made from the same level. After
 * either, handles mean what they meant then, and stepping on gives the same bits as the first time.
 */
#ifndef THUD_SNAPSHOT_H
#define THUD_SNAPSHOT_H

#include "thud/base.h"

/** A digest of the exact bits of all simulated state, the same on every platform. User data is left out. */
THUD_API uint64_t thud_world_hash(const thud_world *world);

/** The bytes that a snapshot needs now. */
THUD_API size_t thud_world_snapshot_size(const thud_world *world);
/** Writes a snapshot. From now on the world keeps the shapes in it alive: see thud_world_forget_snapshots(). */
THUD_API thud_result thud_world_snapshot(thud_world *world, void *buffer, size_t capacity);
/** Puts the whole world back as it was. */
THUD_API thud_result thud_world_restore(thud_world *world, const void *buffer, size_t size);
/** Promises never to restore a snapshot from before `step`, so that shapes only they need can be freed. */
THUD_API thud_result thud_world_forget_snapshots(thud_world *world, uint64_t step);

/** The bytes that a save needs now. */
THUD_API size_t thud_world_save_size(const thud_world *world);
/** Writes a save of thud_world_save_size() bytes. Meshes and height fields are referred to, not copied. */
THUD_API thud_result thud_world_save(const thud_world *world, void *buffer, size_t capacity);
/** Replaces the world's state with a save's. One that is cut off, damaged, newer or from another scene is refused. */
THUD_API thud_result thud_world_load(thud_world *world, const void *buffer, size_t size);

#endif
