import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpmodels.text import decode

TEXT = 'title "Café 고양이"\n2 1\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_unicode_with_any_line_end(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


def test_big_endian_with_a_mark():
    assert decode(codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be")) == TEXT


@pytest.mark.parametrize("encoding", ["cp949", "cp1251", "shift_jis"])
def test_another_encoding_garbles_only_the_title(encoding):
    assert decode("title Кот、\n2 1\n".encode(encoding, "ignore")).endswith("\n2 1\n")


@pytest.mark.parametrize("chars", [".#", "■□", "█░", "⬛⬜", "·×"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_picture_need_not_look_like_prose(chars, encoding):
    for side in range(1, 8):
        text = f"{chars * side}\n" * side
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "title",
    [
        "Café",
        "Größe",
        "coração",
        "Ärger",
        "© 2004",
        "élève",
        "it\u2019s “here”",
    ],
)
def test_western_title(title):
    assert decode(f"title {title}\n1\n".encode("cp1252")) == f"title {title}\n1\n"


def test_a_comment_that_names_an_encoding_changes_nothing():
    assert decode(f"# coding: cp1252\n{TEXT}".encode()).endswith(TEXT)


def test_marks_left_by_joining_files_and_by_dos():
    assert decode(b"\xef\xbb\xbf1\n\xef\xbb\xbf2\n\x1a") == "1\n2\n"


@pytest.mark.parametrize("text", ["", "+AGE-.\n.+AGE-\n", "~{ab~}\n", "1\xa02\xa03\n3\xa04\xa01\n"])
def test_cells_and_numbers_are_not_taken_for_a_rare_encoding(text):
    assert decode(text.encode("cp1252")) == text


def test_a_title_at_the_end_of_a_long_file():
    text = "1 2\n" * 100_000 + TEXT
    assert decode(text.encode()) == text


@given(st.binary())
def test_any_bytes_decode(data):
    assert "\r" not in decode(data)
