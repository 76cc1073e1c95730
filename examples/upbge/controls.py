"""The keys of the hollow sphere: A, D, S, W, Q and E push the ball, and Space makes it jump."""

import bge
from mathutils import Vector

PUSHES = {
    "AKEY": (-1, 0, 0),
    "DKEY": (1, 0, 0),
    "SKEY": (0, -1, 0),
    "WKEY": (0, 1, 0),
    "QKEY": (0, 0, -1),
    "EKEY": (0, 0, 1),
}


class Controls(bge.types.KX_PythonComponent):
    args = {"Push": 6.0, "Jump Speed": 8.0}  # m/s² and m/s.

    def start(self, args):
        self.push, self.jump_speed = args["Push"], args["Jump Speed"]
        self.shell = self.object.scene.objects["Shell"]

    def update(self):
        ball, keys = self.object, bge.logic.keyboard.inputs
        for key, direction in PUSHES.items():
            if keys[getattr(bge.events, key)].active:
                ball.applyForce(Vector(direction) * self.push * ball.mass, False)

        inward = self.shell.worldPosition - ball.worldPosition
        on_wall = inward.length > self.shell.worldScale.x - 1.2 * ball.worldScale.x
        if on_wall and keys[bge.events.SPACEKEY].activated:
            ball.worldLinearVelocity += inward.normalized() * self.jump_speed
