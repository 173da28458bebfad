/** @file
 * Thud, a 3D game physics engine. This header brings in the whole API.
 *
 * Metres, kilograms, seconds and radians. Right-handed, y up. A body's front is -z, its right +x.
 */
#ifndef THUD_THUD_H
#define THUD_THUD_H

#include "thud/base.h"
#include "thud/body.h"
#include "thud/character.h"
#include "thud/debug.h"
#include "thud/events.h"
#include "thud/forces.h"
#include "thud/frame.h"
#include "thud/joint.h"
#include "thud/material.h"
#include "thud/math.h"
#include "thud/motion.h"
#include "thud/query.h"
#include "thud/shape.h"
#include "thud/snapshot.h"
#include "thud/vehicle.h"
#include "thud/world.h"

#endif
