"""Damaged files are refused with a ValueError, or give something that runs and stays finite."""

import contextlib
import random
import re
import struct
import zlib

import numpy as np
import pytest

import gravitate as gv
from gravitate.files.saves import container
from gravitate.scenes import catalog

ODD_INTEGERS = (-(2**63), -2, -1, 0, 1, 1000, 2**63 - 1)
ODD_FLOATS = (np.nan, np.inf, -1e300, -1.0, 0.0, 5e-324, 1e50)
ODD_WORDS = [
    *'nan inf -1 0 1e999 1e-320 1e59 true "" [] {} [[ , ; = " \x00 \n * 9**9**9 é'.split(" "),
    *('"1 AU"', "[1, 2]", "[[1, 2]]", "{ a = 1 }", "2000-01-01", "9" * 5000),
]


def use(thing):
    """What a game does with whatever it has loaded."""
    if isinstance(thing, gv.Galaxy):
        thing.advance(0.1, budget=0.01)
        assert np.isfinite(thing.positions()).all()
        members = []
    elif isinstance(thing, gv.System):
        thing.advance(0.1, budget=0.01)
        members = [each for each in (*thing.bodies, *thing.ships) if each.alive]
    else:
        thing.advance(2 * thing.tick)
        members = [*thing.walkers, *thing.balls[:20]]
    for member in members:
        assert np.isfinite([member.position, member.velocity]).all()
        assert np.isfinite(getattr(member, "rotation", 0)).all()
    for member in members[:1]:
        thing.remove(member)
    thing.copy()


def loads_and_use(data):
    """Tells whether the save was accepted."""
    try:
        thing = gv.loads(data)
    except ValueError:
        return False
    with contextlib.suppress(ValueError):  # Such as a clock at the end of its range.
        use(thing)
    return True


def parts(state):
    for name, part in state.items():
        yield state, name
        if isinstance(part, dict):
            yield from parts(part)


def columns(array):
    for name in array.dtype.names or ():
        yield from columns(array[name])
    if not array.dtype.names:
        yield array


def test_no_odd_number_in_a_save_with_a_good_checksum_does_harm(moment):
    kind, state = container.unpack(gv.dumps(moment[0]))
    chance, accepted = random.Random(1), []
    arrays = [owner[name] for owner, name in parts(state) if isinstance(owner[name], np.ndarray)]
    for column in (column for array in arrays for column in columns(array) if column.size):
        for value in {"i": ODD_INTEGERS, "f": ODD_FLOATS}.get(column.dtype.kind, (0, 1)):
            place = tuple(map(chance.randrange, column.shape))
            kept, column[place] = column[place], value
            accepted.append(loads_and_use(container.pack(kind, state)))
            column[place] = kept
    assert any(accepted)
    assert not all(accepted)


def test_no_misshapen_part_of_a_save_does_harm(moment):
    kind, state = container.unpack(gv.dumps(moment[0]))
    for owner, name in list(parts(state)):
        part = owner.pop(name)
        assert not loads_and_use(container.pack(kind, state)) or name in ("worlds", "0")
        others = [{}, ("x",), np.zeros(3), np.zeros((), np.int64)]
        if isinstance(part, np.ndarray):
            others += [part[:0], part[1:], np.concatenate([part, part]), part[None]]
        for owner[name] in others:
            loads_and_use(container.pack(kind, state))
        owner[name] = part


def test_no_damage_to_the_index_of_a_save_does_harm(moment):
    data, chance = gv.dumps(moment[0]), random.Random(2)
    index_size = struct.unpack_from("<I", data, 12)[0]
    refused = 0
    for _ in range(200):
        content = bytearray(data[:-4])
        content[24 + chance.randrange(index_size)] = chance.choice(b'0129-Ofiub"[]{},: \n\xff')
        refused += not loads_and_use(content + struct.pack("<I", zlib.crc32(content)))
    assert refused > 150


def damaged(text, chance):
    """The text with a word replaced, or a stretch dropped, doubled or cut off."""
    start, stop = chance.choice(list(re.finditer(r'"[^"\n]*"|[-\w.+]+', text))).span()
    far = stop + chance.randrange(60)
    return chance.choice(
        [
            *[text[:start] + chance.choice(ODD_WORDS) + text[stop:]] * 5,
            text[:start] + text[far:],
            text[:far] + text[start:],
            text[:far],
        ]
    )


def fuzz(load_text, name, text, rounds, **options):
    chance, messages = random.Random(3), []
    for _ in range(rounds):
        try:
            thing = load_text(name, damaged(text, chance), **options)
        except ValueError as error:
            messages.append(str(error))
        else:
            use(thing)
    assert messages
    assert all(name in message and "\n" not in message for message in messages)


@pytest.mark.parametrize("name", catalog.names())
def test_no_damage_to_a_scene_does_harm(load_text, name):
    lines = [line.partition("#")[0] for line in catalog.text(name).splitlines()]
    fuzz(load_text, "scene.toml", re.sub(r"count = \d+", "count = 5", "\n".join(lines)), 120)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_no_damage_to_a_table_does_harm(load_text):
    text = """\
name,mass (kg),radius (km),around,a (AU),e,i,M,period (d),x (km),y (km),vx (km/s),vy (km/s)
Earth,5.972e24,6371.5,Sun,1,0.0167,0,10,365
Moon,7.35e22,1737.4,Earth,,,,,,384400,0,0,1.02
"""
    fuzz(load_text, "table.csv", text, 400, around="Sun")


@pytest.mark.parametrize("name", ["moon_earth_aud_icrf", "ceres_sun_elements_csv_api"])
def test_no_damage_to_a_horizons_file_does_harm(load_text, shared_data, name):
    text = (shared_data / "horizons" / f"{name}.txt").read_text(encoding="utf-8-sig")
    text = text[text.index("Target body") : text.index("$$EOE") + 5]
    # An earlier date spares each round the journey from the year 2000.
    fuzz(
        load_text,
        "horizons.txt",
        text.replace("2458932", "2451545").replace("2459740", "2451545"),
        200,
    )
