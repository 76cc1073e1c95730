"""A stand-in for the parts of UPBGE that Gravitate uses, on Blender's real mathutils.

Every body is a ball, which bounces off nothing and touches only static spheres.
"""

import collections
import sys
import types

from mathutils import Matrix, Vector

TIC_RATE = 60.0


class Stored:
    """A vector or matrix attribute, which converts what it is given and hands out copies."""

    def __init__(self, kind=Vector):
        self.kind = kind

    def __set_name__(self, owner, name):
        self.name = name

    def __get__(self, obj, owner):
        if getattr(obj, "invalid", False):
            raise SystemError("The object has been freed.")
        return vars(obj)[self.name].copy()

    def __set__(self, obj, value):
        vars(obj)[self.name] = self.kind(value)


class Character:
    gravity = Stored()


class GameObject:
    worldPosition, worldScale, worldOrientation = Stored(), Stored(), Stored(Matrix)
    worldLinearVelocity, worldAngularVelocity, gravity = Stored(), Stored(), Stored()

    def __init__(self, scene, name, position, velocity=(0, 0, 0), mass=1.0, radius=0.5):
        self.scene, self.name, self.mass = scene, name, mass
        self.worldPosition, self.worldLinearVelocity = position, velocity
        self.worldOrientation, self.worldScale = Matrix.Identity(3), (radius,) * 3
        self.worldAngularVelocity, self.gravity, self.force = (0, 0, 0), scene.gravity, Vector()
        self.invalid = self.asleep = self.kinematic = False
        self.character = None
        scene.objects.append(self)

    def applyForce(self, force, local=False):
        force = self.worldOrientation @ Vector(force) if local else Vector(force)
        if force.length > 1.2e-7:
            self.asleep, self.kinematic = False, not self.mass
            self.force += force

    def endObject(self):
        self.invalid = True
        self.scene.objects.remove(self)


class Objects(list):
    def get(self, name):
        return next((obj for obj in self if obj.name == name), None)

    def __getitem__(self, name):
        return self.get(name) or {}[name]


class Scene:
    def __init__(self):
        self.objects, self.components, self.starting = Objects(), [], []
        self.gravity = (0, 0, -9.8)

    @property
    def gravity(self):
        return self._gravity.copy()

    @gravity.setter
    def gravity(self, value):
        self._gravity = Vector(value)
        for obj in self.objects:
            if not obj.asleep:
                obj.gravity = value

    def attach(self, obj, kind, **changes):
        component = kind()
        component.object = obj
        self.starting.append((component, {**panel_of(kind), **changes}))
        return component

    def tics(self, count, logic=lambda: None):
        for _ in range(count):
            for component in self.components:
                component.update()
            while self.starting:
                component, args = self.starting.pop(0)
                component.start(args)
                self.components.append(component)
            logic()
            for obj in self.objects:
                if obj.mass and not obj.asleep:
                    self._move(obj)
                obj.force = Vector()
            for key in sys.modules["bge"].logic.keyboard.inputs.values():
                key.activated = False

    def _move(self, obj):
        obj.worldLinearVelocity += (obj.gravity + obj.force / obj.mass) / TIC_RATE
        obj.worldPosition += obj.worldLinearVelocity / TIC_RATE
        for wall in self.objects:
            offset, radius = obj.worldPosition - wall.worldPosition, wall.worldScale.x
            gap = offset.length - radius
            if not wall.mass and radius and abs(gap) < obj.worldScale.x:
                clear = radius + (obj.worldScale.x if gap > 0 else -obj.worldScale.x)
                obj.worldPosition = wall.worldPosition + offset.normalized() * clear
                obj.worldLinearVelocity -= obj.worldLinearVelocity.project(offset)


def panel_of(kind):
    """The settings that the editor would start a component with."""
    assert issubclass(kind, sys.modules["bge"].types.KX_PythonComponent)
    assert all(isinstance(value, bool | int | float | str | set) for value in kind.args.values())
    return {
        name: next(iter(value)) if isinstance(value, set) else value
        for name, value in kind.args.items()
    }


def install_editor():
    """The `bge` that exists while a component is registered has only empty classes."""
    bge = sys.modules["bge"] = types.ModuleType("bge")
    bge.types = types.SimpleNamespace(KX_PythonComponent=type("KX_PythonComponent", (), {}))
    return bge


def start_game():
    bge, space = install_editor(), types.SimpleNamespace
    keys = collections.defaultdict(lambda: space(active=False, activated=False))
    bge.types.KX_GameObject = GameObject
    bge.logic = space(getLogicTicRate=lambda: TIC_RATE, keyboard=space(inputs=keys))
    bge.events = space(**{f"{key}KEY": key for key in (*"ASDWQE", "SPACE")})
    bge.constraints = space(getCharacter=lambda obj: obj.character)
    return Scene()


def hold(key, down=True):
    state = sys.modules["bge"].logic.keyboard.inputs[key]
    state.active = state.activated = down
