"""Builds hollow.blend: a ball that starts still at the centre of a hollow sphere.

Install Gravitate into UPBGE as docs/engines.md says, and run UPBGE's own program:

    blender --python examples/upbge/build.py -- hollow.blend

Then point at the 3D view and press P to play.
"""

import sys
from pathlib import Path

import bpy

RADIUS = 20.0
arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
target = Path(arguments[0] if arguments else "hollow.blend").resolve()
if not hasattr(bpy.context.scene, "game_settings"):
    sys.exit("This Blender has no game engine. Run the script with UPBGE, from https://upbge.org.")
if target.exists():
    sys.exit(f"{target} exists already. Remove it, or give another name after --.")


def add_sphere(name, radius, colors, segments):
    """A chequered sphere that needs no lamp, and is drawn from one side only."""
    bpy.ops.mesh.primitive_uv_sphere_add(segments=96, ring_count=48)
    sphere = bpy.context.object
    sphere.name, sphere.scale = name, (radius,) * 3
    material = bpy.data.materials.new(name)
    material.use_nodes = material.use_backface_culling = True
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    grid, stretch, checks = (
        nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "Mapping", "TexChecker")
    )
    stretch.inputs["Scale"].default_value = (segments, segments / 2, 1)
    checks.inputs["Scale"].default_value = 1
    checks.inputs["Color1"].default_value, checks.inputs["Color2"].default_value = colors
    link(grid.outputs["UV"], stretch.inputs["Vector"])
    link(stretch.outputs["Vector"], checks.inputs["Vector"])
    link(checks.outputs["Color"], nodes["Material Output"].inputs["Surface"])
    sphere.data.materials.append(material)
    return sphere


def add_component(name, settings):
    bpy.ops.logic.python_component_register(component_name=name)
    for setting in bpy.context.object.game.components[-1].properties:
        if setting.name in settings:
            setting.value = settings[setting.name]


for old in list(bpy.data.objects):
    bpy.data.objects.remove(old)
scene = bpy.context.scene
scene.view_settings.view_transform = "Standard"
scene.world = bpy.data.worlds.new("Night")
scene.world.color = (0.002, 0.003, 0.012)

shell = add_sphere("Shell", RADIUS, [(0.03, 0.07, 0.22, 1), (0.06, 0.14, 0.38, 1)], 24)
shell.data.flip_normals()  # So the camera looks in through the near wall.
shell.game.physics_type = "STATIC"
shell.game.use_collision_bounds, shell.game.collision_bounds_type = True, "TRIANGLE_MESH"

ball = add_sphere("Ball", 1.0, [(1, 0.6, 0.1, 1), (0.9, 0.12, 0.08, 1)], 4)
ball.game.physics_type = "RIGID_BODY"
ball.game.use_collision_bounds, ball.game.collision_bounds_type = True, "SPHERE"
bpy.data.texts.load(str(Path(__file__).with_name("controls.py")), internal=True)
add_component(
    "gravitate.engines.upbge.GravityComponent",
    {"Kind": "Hollow", "Center": "Shell", "Radius": RADIUS, "Surface Gravity": 9.81},
)
add_component("controls.Controls", {})

bpy.ops.object.camera_add(location=(0, -3.6 * RADIUS, 1.2 * RADIUS), rotation=(1.249, 0, 0))
scene.camera = bpy.context.object
scene.camera.data.lens, scene.camera.data.clip_end = 34, 10 * RADIUS
for screen in bpy.data.screens:
    for area in screen.areas:
        if area.type == "VIEW_3D":
            area.spaces[0].region_3d.view_perspective = "CAMERA"
            area.spaces[0].shading.type = "RENDERED"

bpy.ops.wm.save_as_mainfile(filepath=str(target))
