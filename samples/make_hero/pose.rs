//! Turns a pose, described the way an animator would, into joint rotations.

use crate::skeleton::{
    self, ANKLE_HEIGHT, CHEST, HEAD, HEEL, HIPS, LEFT, LEG_BONE, NECK, RIGHT, SPINE, Side, TOE,
};
use glam::{Mat3, Quat, Vec3, vec3};

/// Turns are `(bow forwards, turn to the left, lean to the right)`. Pairs are `[left, right]`.
pub struct Pose {
    /// The offset of the hips from rest.
    pub shift: Vec3,
    pub hips: Vec3,
    /// From the hips, shared between the spine and the chest.
    pub torso: Vec3,
    /// From the model, not the chest, so that the gaze holds while the body moves.
    pub gaze: Vec3,
    pub arms: [Arm; 2],
    pub feet: [Foot; 2],
}

/// Angles from an arm that hangs straight down. They mirror between the sides.
#[derive(Clone, Copy)]
pub struct Arm {
    pub forward: f32,
    pub out: f32,
    /// Outwards, about the upper arm.
    pub twist: f32,
    pub elbow: f32,
    /// Tips what the fist holds away from the shoulder.
    pub wrist: f32,
}

impl Arm {
    pub const fn new([forward, out, twist, elbow, wrist]: [f32; 5]) -> Self {
        Self { forward, out, twist, elbow, wrist }
    }
}

#[derive(Clone, Copy)]
pub struct Foot {
    /// The point of the sole under the ankle, were the foot flat.
    pub place: Vec3,
    /// Rolls onto the toe when positive and onto the heel when negative.
    pub roll: f32,
    /// Turns the toe to the left.
    pub yaw: f32,
}

/// The local transforms of one key.
#[derive(Clone)]
pub struct Frame {
    pub hips: Vec3,
    pub rotations: [Quat; skeleton::COUNT],
}

impl Pose {
    pub fn solve(&self) -> Frame {
        let mut frame = Frame {
            hips: skeleton::joint(HIPS).translation + self.shift,
            rotations: [Quat::IDENTITY; skeleton::COUNT],
        };
        let (hips, back) = (turn(self.hips), turn(self.torso / 2.0));
        let look = (hips * back * back).inverse() * turn(self.gaze);
        let neck = Quat::IDENTITY.slerp(look, 0.4);
        frame.rotations[HIPS] = hips;
        frame.rotations[SPINE] = back;
        frame.rotations[CHEST] = back;
        frame.rotations[NECK] = neck;
        frame.rotations[HEAD] = neck.inverse() * look;
        for (i, side) in [LEFT, RIGHT].iter().enumerate() {
            frame.bend_arm(side, self.arms[i]);
            frame.place_foot(side, self.feet[i]);
        }
        frame
    }
}

impl Frame {
    fn bend_arm(&mut self, side: &Side, arm: Arm) {
        let swing = turn(vec3(-arm.forward, 0.0, side.sign * arm.out));
        self.rotations[side.upper_arm] = swing * turn(Vec3::Y * side.sign * arm.twist);
        self.rotations[side.forearm] = turn(Vec3::X * -arm.elbow);
        self.rotations[side.hand] = turn(Vec3::X * arm.wrist);
    }

    /// Two-bone inverse kinematics with the knee over the toe. Out of reach, the foot falls short.
    fn place_foot(&mut self, side: &Side, foot: Foot) {
        let heading = turn(Vec3::Y * foot.yaw);
        let sole = turn(vec3(foot.roll, foot.yaw, 0.0));
        let pivot = Vec3::Z * if foot.roll > 0.0 { TOE } else { HEEL };
        let ankle = foot.place + heading * pivot + sole * (Vec3::Y * ANKLE_HEIGHT - pivot);
        let hips = self.rotations[HIPS];
        let reach = self.hips + hips * skeleton::joint(side.thigh).translation - ankle;

        let up = reach.normalize();
        let hinge = (heading * Vec3::X).reject_from(up).normalize();
        let straight = Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)));
        let bend = (reach.length() / (2.0 * LEG_BONE)).min(0.999).acos();
        let thigh = straight * Quat::from_rotation_x(-bend);
        let knee = Quat::from_rotation_x(2.0 * bend);
        self.rotations[side.thigh] = hips.inverse() * thigh;
        self.rotations[side.shin] = knee;
        self.rotations[side.foot] = (thigh * knee).inverse() * sole;
    }
}

fn turn(degrees: Vec3) -> Quat {
    Quat::from_rotation_y(degrees.y.to_radians())
        * Quat::from_rotation_x(degrees.x.to_radians())
        * Quat::from_rotation_z(degrees.z.to_radians())
}
