// The numbers that give rigid bodies their feel.
#ifndef DYNAMICS_TOLERANCES_H
#define DYNAMICS_TOLERANCES_H

// Contacts.

// Metres. Points this near are solved before they touch, which also covers a step's fall from rest.
#define SPECULATIVE_DISTANCE 0.02F
// Metres more, for a still pair that has contacts. One that came and went as its bodies trembled would join and part
// their islands, and each change of refinement would keep them trembling.
#define CONTACT_HYSTERESIS 0.004F
// Metres. The most motion that widens that distance. Faster pairs get their contacts from a time of impact.
#define MAX_SPECULATIVE_DISTANCE 0.25F
// A contact is kept until its bodies have moved by this fraction of the smaller one's inner radius, or by this many
// metres. One of three or more points can be kept for longer, since it does not rock on a stale lever.
#define KEEP_CONTACT_FRACTION 0.03F
#define KEEP_CONTACT_MOTION 0.01F
#define KEEP_FACE_FRACTION 0.1F
#define KEEP_FACE_MOTION 0.05F
// Metres. A pair that moves by less than the first in a step also gets the points, beyond four, that are within the
// second of where it is going.
#define MAX_ROCKING_MOTION 0.02F
#define ROCKING_REACH 0.003F
// Points are level within this many metres, and in a line within this fraction of the body's inner radius.
#define SEATED_SEPARATION 0.0005F
#define SEATED_WIDTH 0.1F
// The cosine of the widest angle between normals that still counts as the same contact.
#define MIN_MATCH_COSINE 0.8F
// A contact that closes by less than this many metres in a step, or this share of the body's motion, is taken on trust.
#define MIN_DOUBTFUL_CLOSING 0.0002F
#define MIN_DOUBTFUL_SLANT 0.02F
// Metres. For the event queue, a contact begins within the first distance and ends beyond the second.
#define TOUCH_BEGINS 0.002F
#define TOUCH_ENDS 0.008F
// Of a body's inner radius. A real corner is blunt, and this much resistance stops a body that spins in place on one.
#define CORNER_FRACTION 0.01F
// Metres a second. A gentler hit is no impact for the event queue.
#define MIN_IMPACT_SPEED 0.25F
// Metres a second. Gentler hits don't bounce, or nothing would come to rest.
#define RESTITUTION_THRESHOLD 1.0F
// Overlapping bodies part at up to this many metres a second while that takes less than this acceleration of the
// lighter one, and otherwise at the slower speed.
#define MAX_DEPENETRATION_SPEED 3.0F
#define DEPENETRATION_ACCELERATION 100.0F
#define LOADED_DEPENETRATION_SPEED 0.1F
// A body with more pairs than this, whose centre is nearer to another's than this fraction of their inner radii, is in
// a heap. This many metres of such an overlap count.
#define HEAP_PAIRS 3
#define HEAP_NEARNESS 0.92F
#define HEAP_DEPTH 0.03F
// A contact is wedged if it moves by less than this fraction of that speed.
#define WEDGED_PROGRESS 0.2F
// Metres a second. A contact that would need more to bear its load sinks.
#define MAX_LOADED_SPRING_SPEED 1.0F
// A point that parts faster than this many metres a second gives up its impulse this many times faster again. Unloading
// is thus stiffer than loading, which takes the energy out of an impact (Walton and Braun, 1986).
#define UNLOADING_SPEED 0.3F
#define UNLOADING_GAIN 4.0F
// A contact starts a step with no more than this many times its mean force in the last one.
#define MAX_WARM_START 2.0F
// Metres a second squared. Beyond the blow that it strikes, a kinematic body pushes with no more than would give a
// whole island this acceleration. So the level wins against it. What it presses deep with the second of these is
// crushed.
#define MAX_KINEMATIC_ACCELERATION 500.0F
#define MIN_CRUSHING_ACCELERATION 100.0F
// A joint to a kinematic body has that strength too. One that is held far open keeps this fraction of it.
#define YIELDED_STRENGTH 0.1F

// Continuous collision.

// Metres. A sweep ends this far into a surface, so that what a body rests or slides on is not in its way: the first
// when it places a contact, and the second in the guard, which must leave the solver's own give alone.
#define IMPACT_DEPTH 0.005F
#define GUARD_DEPTH 0.04F
// A body's core is a ball of this fraction of its inner radius. The core never enters the level.
#define CORE_FRACTION 0.5F
// A body is thin if its outer radius is more than this many times its inner one. A side of it that no contact point
// holds can then take its core through a mesh, so it is watched whenever it moves by this fraction of its inner radius.
#define THIN_RATIO 4.0F
#define THIN_MOTION_FRACTION 0.1F
// Metres. One of a smaller inner radius is watched however slowly it moves, since a contact can sag by as much.
#define SAGGING_RADIUS 0.002F

// Softness. Contacts and joints are stiff springs (Catto, "Solver2D", 2024), of stiffness k = (h w)^2 and damping
// c = 2 z h w over a substep h. In a mode that one sweep hardly touches, the warm start itself acts as a spring of
// k = 1 for each pass, and the mode grows if the position error is fed back with more than that.

#define CONTACT_STIFFNESS 1.28F
#define CONTACT_DAMPING 22.6F
#define JOINT_STIFFNESS 1.5F
#define JOINT_DAMPING 10.0F
// Joints in free flight carry no weight and have nothing to damp them. A light hub between heavy limbs is such a mode.
#define FREE_JOINT_STIFFNESS 0.5F
// A refined island's joints close an error over this many seconds. Closing it at their new stiffness would add energy.
#define REFINED_JOINT_STIFFNESS 1.0F
#define REFINED_JOINT_LAG 0.1F
#define MAX_SPRING_STIFFNESS 0.5F
// A joint's mass matrix is kept within a step while turning can have put it off by less than this fraction.
#define STALE_MASS_ERROR 0.1F

// Error control: see solver/refine.h. Each lasting tolerance is followed by the most that one step may give way, in
// metres or radians, and as a fraction of the smaller body's inner radius (contacts) or outer radius (joints).

#define CONTACT_DEPTH_TOLERANCE 0.002F
#define GROUND_DEPTH_TOLERANCE 0.005F
#define MAX_CONTACT_DEPTH 0.025F
#define MAX_CONTACT_DEPTH_FRACTION 0.3F
// Between masses this far apart, no step may sink by half the lasting tolerance.
#define UNEVEN_MASS_RATIO 20.0F
// A blow of this many metres a second needs refining, on a body whose outer radius is this many times its inner one.
#define HARD_BLOW_SPEED 2.0F
#define LONG_BODY_RATIO 12.0F
#define JOINT_GAP_TOLERANCE 0.002F
#define MAX_JOINT_GAP 0.015F
#define MAX_JOINT_GAP_FRACTION 0.03F
#define JOINT_ANGLE_TOLERANCE 0.004F
#define MAX_JOINT_ANGLE 0.02F
#define LIMIT_ANGLE_WEIGHT 0.3F
// Of its strength. A motor that gives less holds as a locked axis does. Two that share a bound each slip at 0.71 of it.
#define HOLDING_MOTOR_FRACTION 0.7F
// (h w)^2 of a link that snaps back, summed over two axes: see audit_tautness. A substep follows no more than 4.
#define TAUTNESS_TOLERANCE 1.6F
#define MAX_TAUTNESS 4.0F
// Errors add up along what hangs from the level. The joints of a loose thing, such as a ragdoll, may give way further.
#define LOOSE_JOINT_GAP_TOLERANCE 0.0045F
#define LOOSE_HINGE_LENIENCY 5.0F
// A ragdoll on the ground is refined for errors of this many times those for which others are solved exactly.
#define LIMP_LENIENCY 4.0F
// For the moment of a landing, they may pass the most for one step by this factor.
#define LANDING_LENIENCY 2.0F
// Of that most. An error that was there already, and grew by less, is not this step's to mend.
#define MIN_JOINT_WORSENING 0.05F
// Metres a second. A loose body that is faster is taken to be still landing. A linkage topples more slowly, and its
// joints open over many steps.
#define LANDING_SPEED 0.3F
#define LINK_LANDING_SPEED 1.5F
// Metres a second. A slower link is at rest.
#define LINK_RESTING_SPEED 0.03F
// Metres a second. A load that is faster against the link that bears it is striking that.
#define STEADY_LOAD_SPEED 0.5F
// In a step, a linkage in free flight may gain this fraction of its parts' energy against each other, and these J/kg.
#define MAX_ENERGY_GAIN 0.01F
#define NEGLIGIBLE_ENERGY 0.0002F
// Any island that is refined or exact may gain this fraction of its kinetic energy, and these J/kg.
#define MAX_REBOUND_GAIN 0.05F
#define NEGLIGIBLE_REBOUND 0.05F
// Halving the substeps makes an error four times as large, so one under this fraction of its tolerance allows that.
#define SLACK_FRACTION 0.2F

// Rotation.

// A body is slender if its least moment of inertia is under this fraction of the mean of the others.
#define SLENDER_FRACTION 0.125F
// Radians a second. Gyroscopic torque grows with the square of the spin, and below this it is lost in rounding.
#define MIN_PRECESSING_SPIN 0.02F

// Sleep. A body rests once no point of it has moved faster than STILL_SPEED for STILL_SECONDS. One that trembles or
// creeps rests once it has stayed within SETTLED_DISTANCE of one pose, under SETTLED_SPEED, for SETTLED_SECONDS.

#define STILL_SPEED 0.003F
#define STILL_SECONDS 0.5F
#define SETTLED_SPEED 0.1F
#define SETTLED_DISTANCE 0.005F
#define SETTLED_SECONDS 1.5F
// Metres in that time, for a loose body whose contacts all have this much friction. So slow a slide is the solver's.
#define CREEP_DISTANCE 0.015F
#define MIN_GRIPPING_FRICTION 0.05F
// A flat side rocks on a gentle bump with next to no loss. So a loose body may stray by this fraction of its outer
// radius, at this speed, if it gets no further than this fraction of the way that it goes to and fro. Its speed may
// then peak at this many times its mean.
#define ROCKING_FRACTION 0.05F
#define ROCKING_SPEED 1.0F
#define ROCKING_PROGRESS 0.3F
#define ROCKING_PEAK 4.0F
// A body goes to and fro if its path is this many times its way. One that does so beyond that reach, and is not
// landing, meets a rolling resistance of this fraction of its outer radius. Real edges take energy out of a seesaw,
// which rigid ones would keep going for minutes.
#define ROCKING_DETOUR 1.25F
#define ROCKING_RESISTANCE 0.01F
// A motor runs while it reaches this fraction of its speed.
#define RUNNING_MOTOR_FRACTION 0.1F
// Metres a second squared. A sleeper wakes when the force on it changes by enough for this acceleration.
#define WAKING_ACCELERATION 0.001F

// Metres of margin round a moving body's box, and the steps of its present motion that the box also covers.
#define BOUNDS_MARGIN 0.04F
#define BOUNDS_STEPS 4.0F
#define MAX_BOUNDS_STRETCH 0.5F

#endif
