import pytest

from wixkb import WixkbError
from wixkb.scenes import read_table

CLEAN = "scene,word\nkitchen,stove\nkitchen,café table\nbathroom,sink\n"


@pytest.fixture
def table(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", " , "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "My rooms\n\n" + CLEAN + ",\n\n",
        "Word,notes,SCENE\ncafé table,,kitchen\nWord,notes,SCENE\nstove,hot,kitchen\nsink,,bathroom",
        "Scene,Words,,\nkitchen,stove,café table,\nbathroom,sink,,",
        "scene,words\nkitchen,stove,café table\nbathroom,sink",
        "Scene,Word 1,Word 2\nkitchen,stove,café table\nbathroom,,sink",
        ",scene,word,word\n0,kitchen,stove,café table\n1,bathroom,sink,",
        *(f'scene,words\nkitchen,"stove{mark}café table"\nbathroom,sink' for mark in (", ", ";", "|", "\n", "、")),
        '{"scene": "kitchen", "words": ["stove", "café table"]}\n\n{"scene": "bathroom", "word": "sink"}',
    ],
)
def test_a_table_saved_another_way_gives_the_same_sightings(table, text):
    expected = read_table(table(CLEAN))
    assert [sighting.words for sighting in expected] == [("café table", "stove"), ("sink",)]
    assert read_table(table(text)) == expected


def test_a_comma_that_belongs_to_an_entry_stays(table):
    (found,) = read_table(table("scene\tword\tsense\nk\tpan (big, iron)\nk\t1,000 nails\nk\tRome, Italy\tcity"))
    assert found.words == ("1,000 nails", "Rome, Italy", "pan (big, iron)")
    assert read_table(table("scene\twords\nk\ta, b/c"), "/")[0].words == ("a, b", "c")


@pytest.mark.parametrize("text", ["scene,word,extras,empty\nk,a,b,", '{"scene": "k", "word": "a", "extras": ["b"]}'])
def test_a_column_that_is_not_read_is_named(table, caplog, text):
    read_table(table(text))
    assert "passed over the column(s) 'extras'." in caplog.text


def test_a_json_array_is_a_table_too(table):
    assert read_table(table('[\n{"scene": 7, "word": "sink"}\n]', "t.json"))[0][1:4] == ("7", "", ("sink",))


def test_rows_of_one_example_are_one_sighting(table):
    found = read_table(table("scene,word,example\nk,a,1\nk,b,2\nk,c,1\nb,d,1\nk,b,3"))
    assert [(one.scene, *one.words) for one in found] == [("k", "a", "c"), ("k", "b"), ("b", "d"), ("k", "b")]


def test_repeated_rows_count_but_a_repeated_table_does_not(memory, table):
    path = table("scene,word\nkitchen,sink\nkitchen,sink\nkitchen,sink\nbathroom,sink")
    assert [memory.learn_table(path), memory.learn_table(path)] == [4, 0]
    assert memory.identify("sink", method="wave")[0].score == 0.75


def test_tables_that_number_their_examples_alike_both_land(memory, table):
    assert [memory.learn_table(table(f"scene,word,example\nk,{word},1")) for word in "ab"] == [1, 1]


def test_named_columns_and_word_lists(table, caplog):
    found = read_table(table("room\tthings\nk\ta|b\nk\t\nk\ta|b\n"), "|", scene="room", word="things")
    assert [one.words for one in found] == [("a", "b")] * 2 and found[0].id != found[1].id
    assert "no word, the first on line 3" in caplog.text


def test_a_quotation_mark_in_plain_tsv_is_text(table):
    (found,) = read_table(table('scene\tword\tgloss\nk\ta\t"hot" thing\nk\tb\t"open\n'))
    assert [mention.gloss for mention in found.senses] == ['"hot" thing', '"open']


def test_slips_in_a_scenes_name_do_not_split_it(table, caplog):
    (found,) = read_table(table("scene,word\nCAFÉ,a\ncafé,b\ncafé,c\ncafe\u0301.,d"))
    assert found[1:4] == ("café", "", ("a", "b", "c", "d"))
    assert "'CAFÉ' for 'café'" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Rooms\nroom;thing\nk;a", "no column 'scene' or 'word'. The columns found are 'room', 'thing'"),
        ('{"room": "k", "word": "a"}', "The columns found are 'room', 'word'. Choose with --scene-column"),
        ("", "The columns found are none"),
        ("scene,word\n", "No row has"),
        ("scene,word,Scene\nk,a,b", "2 scene columns"),
        ("word,scene\na,k\nb,c,k", "Line 3 has a cell in a column with no name"),
        ('scene,word\nk,"a\nk,b', "Line 2 cannot be read"),
        ("scene,word\nk,a\n,b", "Line 3 has the word 'b' but no scene"),
        ("scene,word,category\nk,a,home\nk,b,work", "Line 3 puts 'k' in 'work'"),
        ('{"scene": "k", "word": "a"}\n{"scene"', "Line 2 is not a JSON object"),
        ('{"scene": "k", "word": {"a": 1}}', "Line 1 has"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
    ],
)
def test_an_unusable_table_gets_a_message_that_names_the_cause(table, content, message):
    with pytest.raises(WixkbError, match=f"table.csv.*{message}"):
        read_table(table(content))


def test_a_named_column_must_exist(table):
    with pytest.raises(WixkbError, match="no column 'meaning'"):
        read_table(table(CLEAN), sense="meaning")
