import io
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tabletop_envs.core.drawing import Box, Disc, Picture, Polygon, palette, width_of

#: Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
DEFICIENCIES = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def texts(picture):
    return [node.text for node in ElementTree.fromstring(picture.svg()) if node.text]


def inked(picture):
    """The left, top, right and bottom of all that is not paper."""
    rows, columns = (picture.rgb() != picture.rgb()[0, 0]).any(axis=2).nonzero()
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_shapes_land_on_their_pixels_and_later_ones_lie_on_top():
    picture = Picture(60, 40)
    picture.draw(Box(10, 10, 40, 20), "#ff0000")
    picture.draw(Disc((40, 20), 5), "#0000ff")
    pixels = picture.rgb()
    assert (pixels.shape, pixels.dtype) == ((40, 60, 3), np.uint8)
    assert inked(picture) == (10, 10, 50, 30)
    assert [pixels[20, 20].tolist(), pixels[20, 40].tolist()] == [[255, 0, 0], [0, 0, 255]]
    assert picture.rgb(zoom=2).shape == (80, 120, 3)


def test_a_ring_inside_another_is_a_hole():
    picture = Picture(30, 30)
    rings = ([(a, a), (b, a), (b, b), (a, b)] for a, b in ((2, 28), (10, 20)))
    picture.draw(Polygon(*rings), "#000000")
    assert picture.rgb()[[5, 15], 15].any(axis=1).tolist() == [False, True]


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize("text", ["Hellas Planitia", "São Tomé, Москва, Αθήνα"])
def test_text_is_as_wide_as_it_was_measured(text, bold):
    picture = Picture(400, 60)
    assert picture.write(text, (20, 30), 24, bold=bold) == width_of(text, 24, bold)
    left, _, right, _ = inked(picture)
    assert right - left == pytest.approx(width_of(text, 24, bold), rel=0.03)


@pytest.mark.parametrize("words", [1, 3, 30, 300])
@pytest.mark.parametrize("word", ["word ", "W", "語"])
def test_text_stays_inside_its_space(word, words):
    line, block = Picture(200, 100), Picture(200, 100)
    line.write(word * words, (20, 50), 16, width=100)
    block.paragraph(word * words, Box(20, 20, 100, 60), 16)
    for picture in (line, block):
        left, top, right, bottom = inked(picture)
        assert 19 <= left < right <= 121
        assert 20 <= top < bottom <= 80
        shown = "".join(texts(picture)).replace(" ", "")
        assert shown == word.strip() * words or (words > 3 and shown.endswith("…"))


def test_empty_text_needs_no_room():
    picture = Picture(60, 40)
    assert picture.write("", (10, 10), width=-5) == 0
    assert not picture.elements


def test_text_stays_text():
    picture = Picture(100, 40)
    picture.write("</text><script>a & b</script>\x00\x1b\ud800", (0, 20))
    assert texts(picture) == ["</text><script>a & b</script>"]
    assert picture.rgb().shape == (40, 100, 3)


def test_files_and_notebooks_get_the_same_drawing(tmp_path):
    picture = Picture(40, 40)
    picture.token(1, (20, 20))
    picture.save(tmp_path / "a.PNG")
    picture.save(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text() == picture.svg()
    for source in (tmp_path / "a.PNG", io.BytesIO(picture._repr_png_())):
        assert np.array_equal(Image.open(source).convert("RGB"), picture.rgb())
    with pytest.raises(ValueError, match=r"\.png or \.svg"):
        picture.save(tmp_path / "a.jpg")


@pytest.mark.parametrize("matrix", DEFICIENCIES.values(), ids=DEFICIENCIES)
def test_the_colour_blind_can_tell_the_seats_apart(matrix):
    def distance(*colours):
        linear = (np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255) ** 2.2
        one, other = 255 * (linear @ np.transpose(matrix)).clip(0, 1) ** (1 / 2.2)
        return np.linalg.norm(one - other)

    assert min(distance(*pair) for pair in combinations(palette.SEATS, 2)) > 45
    confusable = ("#d00000", "#506000"), ("#c08000", "#70a000"), ("#00a0c0", "#00b080")
    assert min(distance(*pair) for pair in confusable) < 45
