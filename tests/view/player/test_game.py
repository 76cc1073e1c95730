import subprocess
import sys
from pathlib import Path

import pytest

import gravitate as gv
from gravitate.scenes import catalog
from gravitate.view.player.logic.quicksave import slot_for


def test_the_logic_needs_no_panda3d():
    code = "import sys, gravitate.view.player.logic.game; sys.exit('panda3d' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_p_stops_the_clock_but_not_the_eye(play):
    hands = play("planet")
    hands.tap("p")
    hands.wait(3)
    far = hands.game.mode.eye.distance
    hands.hold("x", 0.5)
    assert hands.game.simulation.time == 0
    assert hands.game.mode.eye.distance > 2 * far
    hands.tap("p")
    assert hands.game.simulation.time == 1 / 60


@pytest.mark.parametrize(("keys", "factor"), [("...", 8), (",,", 1 / 4), (".,", 1)])
def test_each_press_doubles_or_halves_the_pace(play, keys, factor):
    hands = play("planet")
    hands.tap(*keys)
    start = hands.game.simulation.time
    hands.wait(1)
    assert hands.game.simulation.time - start == pytest.approx(factor)


def test_a_key_that_repeats_while_it_is_held_counts_once(play):
    game = play("planet").game
    for _ in range(4):
        game.press(".")
    assert game.warp.factor == 2


def test_a_warp_beyond_the_processor_is_held_back_and_says_so(play):
    hands = play("cluster", budget=1e-4)
    hands.tap(*"." * 30)
    assert 0 < hands.game.simulation.time < 5
    assert ("Warp", "flat out") in hands.game.readings()


@pytest.mark.parametrize("scene", catalog.names())
def test_every_scene_resets_saves_and_loads_to_the_bit(play, scene):
    hands = play(scene)
    game = hands.game
    start, kind = game.simulation.checksum(), type(game.mode)
    hands.hold("w", 0.1)
    saved = game.simulation.checksum()
    game.press("f5")
    assert game.notice == f"Saved to {game.slot}"
    hands.tap("space", "tab")
    game.press("r")
    assert game.simulation.checksum() == start != saved
    game.press("f9")
    assert game.simulation.checksum() == saved
    assert type(game.mode) is kind


def test_loading_with_no_save_says_so_and_plays_on(play):
    hands = play("planet")
    hands.tap("f9")
    assert "no quick save" in hands.game.notice
    hands.wait(5)
    assert hands.game.notice == ""
    assert hands.game.simulation.time > 5


def test_a_second_quick_save_replaces_the_first(play):
    hands = play("planet")
    hands.tap("f5", "f5")
    assert gv.load(hands.game.slot).time == 1 / 60


def test_a_quick_save_leaves_another_file_in_its_place_alone(play):
    hands = play("planet")
    hands.game.slot.write_text("my notes")
    hands.tap("f5")
    assert hands.game.slot.read_text() == "my notes"
    assert "left alone" in hands.game.notice
    hands.tap("f9")
    assert hands.game.simulation.time == 2 / 60


def test_a_quick_save_does_not_write_through_a_link(play, tmp_path):
    hands = play("planet")
    gv.save(gv.World(), own := tmp_path / "own.grav")
    before = own.read_bytes()
    hands.game.slot.symlink_to(own)
    hands.tap("f5")
    assert own.read_bytes() == before


def test_a_save_that_cannot_be_written_is_reported_and_the_game_goes_on(play, tmp_path):
    hands = play("planet")
    (tmp_path / "file").touch()
    hands.game.slot = tmp_path / "file" / "quick.grav"
    hands.tap("f5")
    assert "file" in hands.game.notice
    assert "Saved" not in hands.game.notice


def test_each_source_has_a_slot_of_its_own_apart_from_itself():
    built_in = slot_for("planet", ())
    files = [Path("planet"), Path("a/planet.grav"), Path("b/planet.grav"), built_in]
    slots = {built_in, *(slot_for(str(file), [file]) for file in files)}
    assert len(slots) == 5
    assert {slot.parent.name for slot in slots} == {"quicksaves"}


def test_what_cannot_be_played_is_refused(play):
    with pytest.raises(ValueError, match="Put its fields in a World"):
        play(gv.Gravity())
    with pytest.raises(ValueError, match="no systems"):
        play(gv.Galaxy())
