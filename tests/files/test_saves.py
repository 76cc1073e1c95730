import pickle
import random
import struct
import zlib

import numpy as np
import pytest

import gravitate as gv
from gravitate.files.saves import container


def test_a_save_resumes_with_the_same_bits(moment, tmp_path):
    thing, end = moment
    gv.save(thing, tmp_path / "slot.grav")
    loaded = gv.load(tmp_path / "slot.grav")
    assert type(loaded) is type(thing)
    assert gv.dumps(loaded) == gv.dumps(thing)
    events = [
        [(event.time, event.kind, event.subject.name) for event in each.advance_to(end)]
        for each in (thing, loaded)
    ]
    assert events[0] == events[1]
    assert loaded.checksum() == thing.checksum()


def edit_at_random(thing, chance):
    def vector(size):
        return [chance.uniform(-size, size) for _ in range(3)]

    if isinstance(thing, gv.System):
        members = [each for each in (*thing.bodies, *thing.ships) if each.alive]
        edits = [
            lambda: thing.add_body(
                mass=chance.random(), radius=chance.choice([0, 1]), position=vector(3)
            )
        ]
        edits.append(
            lambda: thing.add_ship(position=np.add(vector(3), 9), mass=2, fuel=1, isp=1).burn(
                thing.time + chance.random(), delta_v=vector(3), duration=chance.choice([0, 1])
            )
        )
    else:
        members = [*thing.balls, *thing.walkers, *thing.fields]
        edits = [
            lambda: thing.add_ball(vector(9), vector(9), name=str(chance.random())),
            lambda: thing.add_balls([vector(9), vector(9)], name=str(chance.random())),
            lambda: thing.add_walker(vector(9)).jump(),
            lambda: thing.add_field(gv.Planet(3, position=vector(9), spin=vector(9), reach=9)),
        ]
    if members:
        member = chance.choice(members)
        edits += [lambda: thing.remove(member), lambda: setattr(member, "velocity", vector(1))]
    chance.choice(edits)()


@pytest.mark.parametrize("make", [lambda: gv.System(G=1), gv.World], ids=["system", "world"])
def test_whatever_play_leads_to_can_be_loaded_again(make):
    thing, chance = make(), random.Random(5)
    for _ in range(150):
        edit_at_random(thing, chance)
        if isinstance(thing, gv.System) and chance.random() < 0.3:
            thing.advance(5, budget=0)
        elif chance.random() < 0.5:
            thing.advance(chance.choice([0, 1e-9, 0.1, 2]), stop_on=chance.choice([None, "impact"]))
        assert gv.loads(gv.dumps(thing)).checksum() == thing.checksum()


def test_a_saved_gravity_pulls_as_before():
    wire = gv.Field(gv.Wire([(0, 0, 0), (9, 0, 0)], 1), name='"é"\n\ud800', g=3)
    loaded = gv.loads(gv.dumps(gv.Gravity([wire], units_per_meter=2)))
    assert loaded[wire.name].at((4, 5, 0)) == pytest.approx([0, -6, 0])


@pytest.fixture(scope="module")
def data():
    system = gv.System(G=1)
    system.add_body("A", mass=1)
    return gv.dumps(system)


def test_the_bytes_are_laid_out_as_the_manual_says(data):
    magic, version, index_size, size = struct.unpack_from("<8sIIQ", data)
    assert (magic, version, size) == (b"\x89GRAV\r\n\x1a", container.VERSION, len(data))
    assert data[-4:] == zlib.crc32(data[:-4]).to_bytes(4, "little")
    assert index_size % 8 == 0
    assert data[24 : 24 + index_size].splitlines()[-1].startswith(b'["System",{')


def test_a_save_cut_off_anywhere_says_so(data):
    for size in range(1, len(data)):
        with pytest.raises(ValueError, match="cut off"):
            gv.loads(data[:size])


def test_a_flipped_bit_anywhere_is_refused(data):
    for place in range(len(data)):
        damaged = bytearray(data)
        damaged[place] ^= 1 << place % 8
        with pytest.raises(ValueError, match="checksum" if place >= 24 else "save"):
            gv.loads(damaged)


def test_a_newer_save_asks_for_a_newer_release(data, load_text):
    with pytest.raises(ValueError, match="new.grav: .*version 99.*newer Gravitate"):
        load_text("new.grav", data[:8] + struct.pack("<I", 99) + data[12:])


def test_an_oversized_save_is_refused_without_being_read(data, tmp_path):
    with (tmp_path / "huge.grav").open("wb") as file:
        file.write(data)
        file.truncate(container.LARGEST + 1)  # A hole, which takes no room.
    with pytest.raises(ValueError, match="over 4,096 MB"):
        gv.load(tmp_path / "huge.grav")


def test_a_pickle_is_not_a_save(load_text):
    with pytest.raises(ValueError, match="not a Gravitate save"):
        load_text("slot.grav", pickle.dumps(gv.System()))


def test_columns_are_found_by_name(data):
    kind, state = container.unpack(data)
    table = state["bodies"]
    state["bodies"] = np.zeros(1, [(name, table.dtype[name]) for name in table.dtype.names[::-1]])
    for name in table.dtype.names:
        state["bodies"][name] = table[name]
    assert gv.dumps(gv.loads(container.pack(kind, state))) == data
    state["bodies"] = table.view(
        [(name.replace("mass", "weight"), table.dtype[name]) for name in table.dtype.names]
    )
    with pytest.raises(ValueError, match='"bodies/mass" is missing'):
        gv.loads(container.pack(kind, state))


def test_saving_never_replaces_a_scene(tmp_path):
    (tmp_path / "scene.toml").write_text("mine")
    with pytest.raises(ValueError, match=r"\.grav"):
        gv.save(gv.System(), tmp_path / "scene.toml")
    assert (tmp_path / "scene.toml").read_text() == "mine"


def test_the_wrong_kind_of_argument_says_what_to_pass(data):
    with pytest.raises(TypeError, match="thing must be one of .*System"):
        gv.save("slot.grav", gv.System())
    with pytest.raises(TypeError, match="For a file, use load"):
        gv.loads("slot.grav")
    with pytest.raises(TypeError, match="For bytes, use loads"):
        gv.load(data)
