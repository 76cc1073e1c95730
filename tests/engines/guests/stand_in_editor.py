"""Adds to plain Blender the few settings and the one operator of UPBGE's that the example uses."""

import importlib
import json
import sys

import bpy
import stand_in
from bpy import props


def menu(*items):
    return props.EnumProperty(items=[(item, item, "") for item in items])


class Setting(bpy.types.PropertyGroup):
    stored: props.StringProperty()
    value = property(
        lambda self: json.loads(self.stored),
        lambda self, value: setattr(self, "stored", json.dumps(value)),
    )


class Component(bpy.types.PropertyGroup):
    properties: props.CollectionProperty(type=Setting)


class Game(bpy.types.PropertyGroup):
    physics_type: menu("STATIC", "RIGID_BODY")
    use_collision_bounds: props.BoolProperty()
    collision_bounds_type: menu("BOX", "SPHERE", "TRIANGLE_MESH")
    components: props.CollectionProperty(type=Component)


def class_named(path):
    module, _, name = path.rpartition(".")
    text = bpy.data.texts.get(f"{module}.py")
    return getattr(text.as_module() if text else importlib.import_module(module), name)


class Register(bpy.types.Operator):
    bl_idname, bl_label = "logic.python_component_register", "Register"
    component_name: props.StringProperty(maxlen=64)

    def execute(self, context):
        stand_in.install_editor()
        component = context.object.game.components.add()
        component.name = self.component_name
        for name, value in stand_in.panel_of(class_named(component.name)).items():
            setting = component.properties.add()
            setting.name, setting.value = name, value
        del sys.modules["bge"]
        return {"FINISHED"}


def install():
    for kind in (Setting, Component, Game, Register):
        bpy.utils.register_class(kind)
    bpy.types.Object.game = props.PointerProperty(type=Game)
    bpy.types.Scene.game_settings = props.BoolProperty()


def start_game():
    """A running scene, from the open file."""
    scene = stand_in.start_game()
    for source in bpy.data.objects:
        if source.type == "MESH":
            mass = float(source.game.physics_type == "RIGID_BODY")
            obj = stand_in.GameObject(scene, source.name, source.location, mass=mass)
            obj.worldScale = source.scale
            for component in source.game.components:
                args = {setting.name: setting.value for setting in component.properties}
                scene.attach(obj, class_named(component.name), **args)
    return scene
