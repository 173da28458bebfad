// Where a register of an articulation's joints lie in their blocks.
#ifndef DYNAMICS_ARTICULATIONS_JOINT_PLACES_INL
#define DYNAMICS_ARTICULATIONS_JOINT_PLACES_INL

#include "dynamics/articulations/link_rows.inl"

// Where a joint's block keeps a row, counted in floats from the joint's own place in it.
#define JOINT_AT(member, index) (FLOAT_AT(JointBlock, member) + (size_t)(index)*BLOCK)
#define POINT_JOINT_AT(member, index) (FLOAT_AT(PointJointBlock, member) + (size_t)(index)*BLOCK)
#define DRIVEN_AT(d, member) \
    (FLOAT_AT(JointBlock, driven) + (d) * (sizeof(DrivenRow) / sizeof(float)) + FLOAT_AT(DrivenRow, member))

typedef struct LinkJoints {
    const LinkConstraint *joint;
    float *places[DOUBLE_LANES];
} LinkJoints;

ALWAYS_INLINE LinkJoints point_at_joints(const LinkSystem *system, const LinkConstraint *joint) {
    LinkJoints joints = {.joint = joint};
    EACH_BELOW(i, DOUBLE_LANES) {
        float *block = (float *)joint->blocks[system->first_lane + i];
        joints.places[i] = (block ? block : system->zeros) + joint->places[system->first_lane + i];
    }
    return joints;
}

ALWAYS_INLINE WideDouble joint_value(const LinkJoints *joints, size_t at) {
    return wd_gather((const float *const *)joints->places, at);
}

ALWAYS_INLINE void joint_vector(WideDouble to[3], const LinkJoints *joints, size_t at) {
    wd3_gather(to, (const float *const *)joints->places, at, BLOCK);
}

#endif
