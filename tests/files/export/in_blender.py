"""Runs inside Blender: imports a .glb, and writes where its objects are at some seconds."""

import json
import sys
from pathlib import Path

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's importer uses this alias, which its NumPy has dropped.

model, answer, *seconds = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=model)
scene, moments = bpy.context.scene, []
for second in seconds:
    scene.frame_set(round(float(second) * scene.render.fps))
    moments.append(
        {
            thing.name: {
                "position": list(thing.matrix_world.translation),
                "up": list(thing.matrix_world.col[2].xyz.normalized()),
                "size": list(thing.dimensions),
            }
            for thing in scene.objects
        }
    )
Path(answer).write_text(json.dumps(moments))
