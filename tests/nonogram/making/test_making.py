import io
import json
import pickle
import random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from cpmodels import InputError, NoSolutionError, nonogram
from tests.nonogram.making.drawings import house, landscape, logo
from tests.nonogram.repairing.trials import make_trial

SIZE = (25, 20)


def made(image, size=SIZE, **options):
    return np.asarray(nonogram.make(image, size, **options).picture)


def as_file(image, format, **options):
    image.save(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


def shown(creation):
    inks = [list(bytes.fromhex(colour.rgb[1:])) for colour in creation.puzzle.palette]
    return np.array(inks)[np.asarray(creation.picture)]


def test_small_puzzles_are_unique_and_of_their_grade():
    rng = random.Random(0)
    for _ in range(50):
        make_trial(rng)


@pytest.mark.parametrize("is_dark", [False, True])
def test_hairlines_survive(is_dark):
    image = house("white", "black", stroke=1) if is_dark else house(stroke=1)
    strokes = made(image) == (0 if is_dark else 1)
    ink = house("white", "black", stroke=1).convert("L")
    crossed = np.asarray(ink.crop(ink.getbbox()).resize(SIZE, Image.Resampling.BOX))
    assert strokes[crossed >= 6].mean() > 0.9
    assert strokes[crossed == 0].mean() < 0.12


@pytest.mark.parametrize("stroke", [2, 12])
def test_a_line_drawing_on_a_large_grid_gets_bold_strokes_and_few_flips(stroke):
    creation = nonogram.make(house(stroke=stroke), "80x64")
    assert len(creation.changes) < 30
    assert np.asarray(creation.picture).sum(axis=1)[25:35].max() > 55  # the eaves


def test_uneven_light_on_paper_is_ignored():
    shadow = np.linspace(1, 0.55, 1000)[:, None]
    photographed = (np.asarray(house(stroke=4)) * shadow).astype(np.uint8)
    assert (made(photographed) == made(house(stroke=4))).mean() > 0.95


def test_a_logo_keeps_its_colours_and_its_transparency_is_empty():
    creation = nonogram.make(logo(), 20, colours=5)
    assert {colour.rgb for colour in creation.puzzle.palette} == {"#ffffff", "#1040a0", "#e03020"}
    opaque = np.asarray(logo().crop(logo().getbbox()).resize((20, 20)))[..., 3] > 127
    assert ((np.asarray(creation.picture) > 0) == opaque).mean() > 0.95
    assert (made(logo("white", "white"), 20, invert=True) == opaque).mean() > 0.95


def test_a_photo_keeps_its_light_and_its_colours():
    photo = landscape(size=(250, 200))
    small = photo.resize(SIZE, Image.Resampling.BOX)
    assert (made(photo) == (np.asarray(small.convert("L")) < 150)).mean() > 0.85
    assert np.abs(shown(nonogram.make(photo, SIZE, colours=5)) - np.asarray(small)).mean() < 15


def test_every_kind_of_file_gives_the_same_picture():
    grey = landscape(size=(250, 200)).convert("L")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    exif = Image.Exif()
    exif[0x0112] = 6  # the camera was on its side
    files = [
        as_file(grey.rotate(90, expand=True), "JPEG", exif=exif),
        as_file(deep.transpose(Image.Transpose.ROTATE_90), "PNG", exif=exif),
        as_file(deep, "TIFF"),
        as_file(grey.convert("P"), "GIF"),
        as_file(grey.convert("CMYK"), "JPEG"),
        as_file(grey.convert("LA"), "PNG"),
        np.asarray(grey) / 255,
    ]
    for number, file in enumerate(files):
        assert (made(file) == made(grey)).mean() > 0.95, number


def test_pixel_art_is_kept_cell_for_cell():
    picture = np.asarray(nonogram.solve(nonogram.example("lighthouse")).solution)
    assert (made(picture == 0) == picture).all()


def test_the_aspect_ratio_is_kept():
    assert made(house(), 30).shape == (24, 30)
    wide = made(logo(), "50x20")
    assert wide.shape == (20, 50)
    assert abs(wide.any(axis=0).sum() - wide.any(axis=1).sum()) <= 2


@pytest.mark.parametrize("margin", [0, 10, 60, 400])
@pytest.mark.parametrize("side", [40, 300])
def test_margins_of_any_width_are_cut(side, margin):
    image = Image.new("L", (side + 3 * margin, side + 2 * margin), 255)
    ImageDraw.Draw(image).ellipse((margin, margin, margin + side - 1, margin + side - 1), fill=0)
    disc = made(image, 21)
    assert disc.shape == (21, 21)
    assert disc.any(axis=0).all()
    assert disc.any(axis=1).all()


def test_pixel_art_keeps_its_margins_and_its_shades():
    art = np.full((8, 10), 255, np.uint8)
    art[2:6, 2:8], art[3, 3], art[4, 4:6] = 0, 90, 170
    for zoom in (1, 7):
        image = art.repeat(zoom, axis=0).repeat(zoom, axis=1)
        assert (shown(nonogram.make(image, 10, colours=6))[..., 0] == art).all()


@pytest.mark.parametrize(("side", "size"), [(50, 25), (125, 30), (500, 25), (250, 100)])
def test_no_colour_is_spent_on_smoothed_edges(side, size):
    smooth = logo().resize((side, side * 4 // 5), Image.Resampling.LANCZOS)
    assert len(nonogram.make(smooth, size, colours=8).puzzle.palette) == 3


def test_thin_strokes_keep_a_colour_of_their_own():
    image = house("red", stroke=1)
    ImageDraw.Draw(image).rectangle((760, 500, 940, 740), fill="navy")
    palette = nonogram.make(image.reduce(2), SIZE, colours=6).puzzle.palette
    assert [colour.rgb for colour in palette][::2] == ["#ffffff", "#000080"]
    assert len(palette) == 3


def test_a_blank_image_gets_a_notice():
    with pytest.warns(UserWarning, match="nothing"):
        assert not made(Image.new("RGBA", (9, 9)), colours=2).any()


@pytest.mark.parametrize(
    ("size", "grade", "colours"),
    [
        *((SIZE, grade, 1) for grade in ("overlap", "lines", "lookahead", "search")),
        ((12, 9), "lookahead", 3),
        ((40, 30), "lines", 2),
    ],
)
def test_random_puzzles_have_the_size_and_grade(size, grade, colours):
    puzzle = nonogram.make_random(size, grade=grade, colours=colours, seed=1).puzzle
    assert (puzzle.width, puzzle.height) == size
    assert np.asarray(puzzle.goal).max() == colours
    assert nonogram.grade(puzzle).level == grade
    assert nonogram.solve(puzzle).status == "unique"


@pytest.mark.parametrize("seed", range(2))
def test_a_large_lookahead_puzzle_is_hard_all_over_and_not_dark(seed):
    made = nonogram.make_random((25, 20), grade="lookahead", seed=seed)
    assert nonogram.grade(made.puzzle).cells["lookahead"] >= 250
    assert np.mean(made.picture) < 0.55


def test_a_seed_gives_one_puzzle():
    one, same, other = (nonogram.make_random(10, seed=seed) for seed in (4, 4, 5))
    assert one.puzzle == same.puzzle != other.puzzle
    assert pickle.loads(pickle.dumps(one)) == one


@pytest.mark.parametrize(("size", "grade"), [("30x1", "lines"), ("3x3", "lookahead")])
def test_a_size_that_cannot_have_the_grade(size, grade):
    creation = nonogram.make_random(size, grade=grade)
    assert creation.status == "impossible"
    with pytest.raises(NoSolutionError, match=f"no unique {size} puzzle of grade {grade}"):
        _ = creation.puzzle


def test_giving_up_is_no_proof():
    assert nonogram.make(logo(), time_limit=0).status == "unknown"
    assert nonogram.make_random(3, grade="search", time_limit=0).status == "unknown"
    assert "try a larger size" in nonogram.make_random(2, grade="search", colours=8).reason


@pytest.mark.parametrize(
    "options",
    [
        {"size": "25 by 20"},
        {"size": (0, 5)},
        {"size": 1001},
        {"colours": 0},
        {"colours": 2, "invert": True},
        {"image": b"not an image"},
        {"image": None},
        {"image": [[1, 2], [3]]},
        {"image": Image.new("L", (0, 0))},
    ],
)
def test_bad_input(options):
    with pytest.raises(InputError):
        nonogram.make(**{"image": logo(), **options})


def test_the_command(cli, tmp_path):
    logo().save(image := tmp_path / "logo.png")
    out = tmp_path / "logo.xml"
    options = ["--size", "15x12", "--colours", 2, "--title", "Up", "-o", out]
    record = json.loads(cli("nonogram", "make", image, *options, "--json").out)
    result = nonogram.solve(nonogram.read(out))
    assert (result.status, result.puzzle.title) == ("unique", "Up")
    assert result.solution.to_strings() == record["picture"]
    assert "grade overlap" in cli("nonogram", "make", "--random", "--grade", "overlap").out
    assert cli("nonogram", "make", "--random", "--size", 2, "--grade", "search").code == 1
    for wrong in ([], [image, "--random"], [image, "--grade", "lines"], [tmp_path / "none.png"]):
        assert cli("nonogram", "make", *wrong).code == 2
    assert "colour" in cli("nonogram", "make", image, "--colours", 2, "-o", tmp_path / "a.mk").err
