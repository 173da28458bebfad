/** @file
 * Rollback and saving.
 *
 * A *snapshot* is quick, and goes back only into the world that it came from. A *save* is portable:
 * it loads on any machine and in any later version, into a world made from the same level. After
 * either, handles mean what they meant then, thud_world_events() gives what it gave then, and
 * stepping on gives the same bits as the first time, in the same version of Thud. Buffers need no alignment, and may be
 * larger than what they hold.
 */
#ifndef THUD_SNAPSHOT_H
#define THUD_SNAPSHOT_H

#include "thud/shape.h"

/** To check determinism: a digest of the exact bits of all simulated state, the same on every platform. It leaves out
 * what can't change the simulation: user data, events, and the time towards the next step. */
THUD_API uint64_t thud_world_hash(const thud_world *world);

/** The bytes that a snapshot needs now. It changes with the bodies, contacts and events, so ask each time. */
THUD_API size_t thud_world_snapshot_size(const thud_world *world);
/** Writes a snapshot. From now on the world keeps the shapes and static bodies that it needs: see
 * thud_world_forget_snapshots(). */
THUD_API thud_result thud_world_snapshot(thud_world *world, void *buffer, size_t capacity);
/** Puts the whole world back as it was. A snapshot that is cut off, damaged or of another world is
 * refused. It is an image of memory, so never take one from a file or a network. */
THUD_API thud_result thud_world_restore(thud_world *world, const void *buffer, size_t size);
/** Gives up the snapshots from before `step`, so that the shapes and old static bodies which only they need can be
 * freed. `UINT64_MAX` gives up all, and the shapes kept for saves too. */
THUD_API thud_result thud_world_forget_snapshots(thud_world *world, uint64_t step);

/** The bytes that a save needs now; zero if memory runs out. */
THUD_API size_t thud_world_save_size(const thud_world *world);
/** Writes a save of thud_world_save_size() bytes. Meshes and height fields are referred to, not copied. */
THUD_API thud_result thud_world_save(const thud_world *world, void *buffer, size_t capacity);
/** Replaces the world's state with a save's, its rate, gravity and choice of events included. One
 * that is cut off, damaged, newer or from another scene is refused. It may come from anyone. */
THUD_API thud_result thud_world_load(thud_world *world, const void *buffer, size_t size);
/** Lets a later load find a mesh or height field even if no body has it by then. Loading does this
 * itself for those that it removes. Other shapes are in the save, and are ignored here. */
THUD_API thud_result thud_world_keep_shape(thud_world *world, thud_shape shape);

#endif
