// The numbers that give rigid bodies their feel.
#ifndef DYNAMICS_TOLERANCES_H
#define DYNAMICS_TOLERANCES_H

// Metres. Points this near are solved before they touch, which also covers a step's fall from rest.
#define SPECULATIVE_DISTANCE 0.02F
// Metres. The most motion that widens that gap. Faster bodies are swept, since a wide gap finds false contacts.
#define MAX_SPECULATIVE_DISTANCE 0.25F
// A contact is kept until its bodies have moved by this share of the smaller one's inner radius, or by this many
// metres. One of three or more points can be kept for longer, since it does not rock on a stale lever.
#define KEEP_CONTACT_FRACTION 0.03F
#define KEEP_CONTACT_MOTION 0.01F
#define KEEP_FACE_FRACTION 0.1F
#define KEEP_FACE_MOTION 0.05F
// The cosine of the widest angle between normals that still counts as the same contact.
#define MIN_MATCH_COSINE 0.8F
// A contact that closes by less than this many metres in a step, or this share of the body's motion, is taken on trust.
#define MIN_DOUBTFUL_CLOSING 0.0002F
#define MIN_DOUBTFUL_SLANT 0.02F
// Metres. For the collision queue, a contact begins within the first gap and ends beyond the second.
#define TOUCH_BEGINS 0.002F
#define TOUCH_ENDS 0.008F
// Metres a second. A gentler hit is no impact for the collision queue.
#define MIN_IMPACT_SPEED 0.25F
// Metres. A swept body is shrunk by this, so that what it rests or slides on is not in its way.
#define SWEEP_SHRINK 0.01F
// A body is swept after the solver if it strayed from its foreseen path, or sank into the level, by this share of its
// inner radius. Short of that, its centre cannot have crossed anything.
#define FAST_SHARE 0.5F
// A body is thin if its outer radius is more than this many times its inner one. A side of it that no contact point
// holds can then take its centre through a mesh, so it is watched whenever it moves by this share of its inner radius.
#define THIN_RATIO 4.0F
#define THIN_MOTION_SHARE 0.1F
// Metres. One of a smaller inner radius is watched however slowly it moves, since a contact can sag by as much.
#define SAGGING_RADIUS 0.002F

// Contacts and joints are stiff springs (Catto, "Solver2D", 2024). Their rates are shares of the substep rate, which
// is what bounds a stable spring. Above 0.2 a brick wall begins to shake.
#define CONTACT_RATE 0.18F
#define CONTACT_DAMPING 10.0F
#define JOINT_RATE 0.24F
#define JOINT_DAMPING 3.0F
// The square of the radians that a body may snap through in a substep, summed over two axes, before it is steadied.
#define MAX_TAUTNESS 1.0F
// Metres a second. Overlapping bodies part no faster.
#define MAX_DEPENETRATION_SPEED 3.0F
// Metres a second. Gentler hits don't bounce, or nothing would come to rest.
#define RESTITUTION_THRESHOLD 1.0F

// Radians a second. Gyroscopic torque grows with the square of the spin, and below this it is lost in rounding.
#define MIN_PRECESSING_SPIN 0.02F

// An island sleeps when no point of it has moved faster than this many metres a second for this many seconds.
#define SLEEP_SPEED 0.03F
#define SLEEP_SECONDS 0.5F

// Metres of room round a moving body's box, and the steps of its present motion that the box also covers.
#define BOUNDS_MARGIN 0.06F
#define BOUNDS_STEPS 2.0F
#define MAX_BOUNDS_STRETCH 0.5F

#endif
