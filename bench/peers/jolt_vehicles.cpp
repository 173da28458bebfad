// Jolt's wheeled vehicles with their default settings and ray-cast wheels, on one thread.
#include "jolt_setup.h"
#include "vehicle_engine.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include <vector>

namespace {

constexpr float MAX_STEER = 0.5F;
constexpr float SUSPENSION_AT_REST = 0.37F; // of its default springs, under a car's weight

struct Cars : JoltWorld {
    JPH::TempAllocatorImpl scratch{32 << 20};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    std::vector<JPH::Ref<JPH::VehicleConstraint>> cars;

    explicit Cars(unsigned count) : JoltWorld(count + 1, 16 * count) {}
};

JPH::VehicleConstraintSettings car_settings() {
    JPH::VehicleConstraintSettings car;
    car.mForward = -JPH::Vec3::sAxisZ();
    for (int i = 0; i < 4; i++) {
        auto *wheel = new JPH::WheelSettingsWV;
        wheel->mPosition = {i % 2 ? WHEEL_X : -WHEEL_X, WHEEL_Y + SUSPENSION_AT_REST, i < 2 ? -WHEEL_Z : WHEEL_Z};
        wheel->mWheelForward = car.mForward;
        wheel->mRadius = WHEEL_RADIUS;
        wheel->mMaxSteerAngle = i < 2 ? MAX_STEER : 0;
        car.mWheels.push_back(wheel);
    }
    car.mAntiRollBars.resize(2);
    car.mAntiRollBars[1].mLeftWheel = 2;
    car.mAntiRollBars[1].mRightWheel = 3;
    auto *controller = new JPH::WheeledVehicleControllerSettings;
    controller->mDifferentials.resize(1);
    controller->mDifferentials[0].mLeftWheel = 2;
    controller->mDifferentials[0].mRightWheel = 3;
    car.mController = controller;
    return car;
}

void *create_cars(const Bench *, const Level *level, const thud_vec3 *starts, size_t count) {
    jolt_start();
    auto *world = new Cars(unsigned(count));
    JPH::BodyInterface &bodies = world->system.GetBodyInterface();
    JPH::BodyCreationSettings ground(jolt_mesh(level), JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                     JPH::EMotionType::Static, JoltWorld::STILL);
    ground.mFriction = 1;
    bodies.CreateAndAddBody(ground, JPH::EActivation::DontActivate);
    JPH::BodyCreationSettings chassis(new JPH::BoxShape(JPH::Vec3(CAR_WIDTH, CAR_HEIGHT, CAR_LENGTH) / 2),
                                      JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Dynamic,
                                      JoltWorld::MOVING);
    chassis.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    chassis.mMassPropertiesOverride.mMass = CAR_MASS;
    JPH::VehicleConstraintSettings settings = car_settings();
    JPH::Ref<JPH::VehicleCollisionTester> rays = new JPH::VehicleCollisionTesterRay(JoltWorld::MOVING);
    for (size_t i = 0; i < count; i++) {
        chassis.mPosition = JPH::RVec3(starts[i].x, starts[i].y, starts[i].z);
        JPH::Body *body = bodies.CreateBody(chassis);
        bodies.AddBody(body->GetID(), JPH::EActivation::Activate);
        JPH::VehicleConstraint *car = world->cars.emplace_back(new JPH::VehicleConstraint(*body, settings));
        car->SetVehicleCollisionTester(rays);
        world->system.AddConstraint(car);
        world->system.AddStepListener(car);
    }
    world->system.OptimizeBroadPhase();
    return world;
}

void destroy_cars(void *world) { delete static_cast<Cars *>(world); }

void drive_car(void *world, size_t car, float throttle, float steer) {
    JPH::VehicleController *controller = static_cast<Cars *>(world)->cars[car]->GetController();
    static_cast<JPH::WheeledVehicleController *>(controller)->SetDriverInput(throttle, -steer / MAX_STEER, 0, 0);
}

void step_cars(void *context) {
    auto *world = static_cast<Cars *>(context);
    JPH::EPhysicsUpdateError error = world->system.Update(1.0F / 60, 1, &world->scratch, &world->jobs);
    bench_require(error == JPH::EPhysicsUpdateError::None, "Jolt ran out of capacity for contacts");
}

thud_vec3 car_position(void *world, size_t car) {
    JPH::RVec3 position = static_cast<Cars *>(world)->cars[car]->GetVehicleBody()->GetPosition();
    return {float(position.GetX()), float(position.GetY()), float(position.GetZ())};
}

float car_speed(void *world, size_t car) {
    return static_cast<Cars *>(world)->cars[car]->GetVehicleBody()->GetLinearVelocity().Length();
}

} // namespace

const VehicleEngine JOLT_VEHICLES = {"Jolt", create_cars, destroy_cars, drive_car, step_cars, car_position, car_speed};
