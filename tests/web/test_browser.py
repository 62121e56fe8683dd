import csv
import re

from playwright.sync_api import expect

from tests.web.helpers import (
    MARKUP,
    choose,
    click,
    draw,
    expect_status,
    label_counts,
    png,
    post,
    strokes,
    teach,
    upload,
)


def test_a_scene_that_the_dictionary_lacks_is_admitted(empty, page):
    post(empty, "scenes/learn-everyday")
    page.goto(str(empty.base_url))
    click(page, "Scenes", "link")
    page.locator("#scene-words").fill("The priest saw a bat, but no stove")
    for told in ("Not sure", "None of these", "do not settle “bat”", "not to be there: stove"):
        expect(page.locator("#scene-result")).to_contain_text(told)


def test_teach_recognise_explain_query_and_forget(empty, page):
    page.goto(str(empty.base_url))
    expect(page.get_by_role("heading", name="Teach it your own symbols")).to_be_visible()
    for name in ("boat", "star"):
        draw(page, name)
        teach(page, name)
    draw(page, "boat", seed=2)
    expect(page.locator("#verdict")).to_contain_text("“boat”")
    click(page, "Why not star?")
    expect(page.locator("#why-title")).to_have_text("Why “boat”, and not “star”?")
    expect(page.locator("#why-body")).to_contain_text("star")
    assert page.locator("#why img").first.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0

    click(page, "Query", "link")
    page.get_by_role("button", name="How many examples has each label").click()
    expect(page.locator("#query-result td:first-child")).to_have_text(["boat", "star"])

    click(page, "Browse", "link")
    page.get_by_role("link", name=re.compile("^star")).click()
    page.get_by_role("button", name="Example drawing-2").click()
    click(page, "Forget example")
    expect(page.locator("#label-cards h2")).to_have_text(["boat"])
    assert label_counts(empty) == {"boat": 1}


def test_a_wrong_label_is_corrected_in_one_step_and_undone(taught, page):
    taught.post("api/learn?label=mug", content=png("cup"))
    page.goto(str(taught.base_url))
    page.locator("#draw-pad input").set_input_files({"name": "cup.png", "mimeType": "image/png", "buffer": png("cup")})
    expect(page.locator("#verdict")).to_contain_text("“mug”")
    teach(page, "cup")
    assert label_counts(taught) == {"boat": 3, "cup": 1, "fish": 3, "star": 3}
    click(page, "Undo")
    expect_status(page, "“cup” is undone")
    expect(page.locator("#draw-pad image")).to_be_visible()
    assert label_counts(taught) == {"boat": 3, "fish": 3, "mug": 1, "star": 3}


def test_the_keyboard_alone_draws_and_teaches_behind_a_token(start, page):
    client = start("s3cret")
    page.goto(f"{client.base_url}#token=s3cret")
    page.get_by_role("application").focus()
    for key in ["Space", *["ArrowDown"] * 4, *["ArrowRight"] * 4, "Space", *["Tab"] * 4, "L", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#summary")).to_contain_text("1 label")
    assert "s3cret" not in page.url


def test_markup_stays_text_and_every_page_fits_a_phone(taught, page):
    post(taught, "rename", label="fish", to=MARKUP)
    post(taught, "scenes/learn", scene=MARKUP, words=f"boat, {MARKUP}")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(str(taught.base_url))

    def check(selector):
        expect(page.locator(selector)).to_contain_text(MARKUP)
        assert page.locator("img[src=x]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    draw(page, "fish")
    check("#verdict")
    check("#why-body")
    click(page, "Browse", "link")
    check("#label-cards")
    page.get_by_role("link", name=MARKUP).click()
    check("#one-label h1")
    click(page, "Query", "link")
    expect(page.get_by_label("SPARQL query")).not_to_be_empty()
    click(page, "Run")
    check("#query-result")
    click(page, "Scenes", "link")
    check("#scene-list")
    page.get_by_label("Where would you find these?").fill("boat")
    check("#scene-result")
    check("#scene-graph")


def test_keys_undo_strokes_alone_and_lose_nothing(taught, page):
    page.goto(str(taught.base_url))
    draw(page, "cup")
    teach(page, "cup")
    draw(page, "boat")
    page.get_by_role("application").focus()
    page.keyboard.press("Escape")
    for key in ["Control+z"] * 12 + ["Control+Shift+z"] * 5:
        page.keyboard.press(key)
    expect(page.locator("#draw-pad polyline")).to_have_count(len(strokes("boat")))
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("“boat”")
    assert label_counts(taught)["cup"] == 1


def test_an_undo_that_fails_is_tried_again_on_the_same_lesson_and_can_be_redone(taught, page):
    page.goto(str(taught.base_url))
    for name in ("cup", "moon"):
        draw(page, name)
        teach(page, name)
    draw(page, "boat")
    page.route("**/api/forget", lambda route: route.abort(), times=1)
    click(page, "Undo “moon”")
    expect_status(page, "does not answer")
    click(page, "Undo “moon”")
    expect_status(page, "“moon” is undone")
    assert label_counts(taught).keys() == {"boat", "cup", "fish", "star"}
    expect(page.locator("#verdict")).to_contain_text("“boat”")
    click(page, "Redo “moon”")
    expect(page.locator("#summary")).to_contain_text("5 labels")


def test_two_actions_at_once_take_turns(taught, page):
    held = []
    page.route("**/api/import", lambda route: held.append(route))
    page.goto(f"{taught.base_url}#browse")
    choose(page, "Import…", upload("a.krf", b"(genls boat vehicle)"))
    page.get_by_role("link", name=re.compile("^star")).click()
    click(page, "Forget label…")
    click(page, "Forget label")
    expect(page.locator("#jobs li")).to_have_text([re.compile("Importing"), re.compile("Waiting")])
    assert "star" in label_counts(taught)
    held[0].continue_()
    expect(page.locator("#label-cards h2")).to_have_text(["boat", "fish"])
    assert taught.get("api/facts").json()["count"] == 1


def test_merging_and_forgetting_ask_with_true_counts(taught, page):
    page.goto(f"{taught.base_url}#browse/star")
    expect(page.locator("#standing")).to_contain_text("3 of 3")
    post(taught, "learn", strokes=strokes("star", 9), label="star")
    click(page, "Rename…")
    page.get_by_label("New name").fill("fish")
    click(page, "Rename")
    expect(page.get_by_role("dialog")).to_contain_text("“fish” has 3 examples. The 4 of “star”")
    click(page, "Cancel")
    click(page, "Forget label…")
    expect(page.get_by_role("dialog")).to_contain_text("erases 4 examples")
    post(taught, "learn", strokes=strokes("star", 10), label="star")
    click(page, "Forget label")
    expect_status(page, "has 5 examples. Nothing was done")
    assert label_counts(taught) == {"boat": 3, "fish": 3, "star": 5}


def test_a_mislabelled_example_is_found_and_moved(taught, page):
    post(taught, "learn", strokes=strokes("boat", 7), label="star")
    page.goto(f"{taught.base_url}#browse")
    expect(page.locator("#review-summary")).to_contain_text("1 may be mislabelled")
    page.get_by_role("link", name=re.compile("^star")).click()
    expect(page.locator("#standing")).to_contain_text("1 is taken for boat")
    page.locator("#standing .tiles button").click()
    click(page, "Relabel")
    expect(page.locator("#standing")).to_contain_text("3 of 3")
    assert label_counts(taught) == {"boat": 4, "fish": 3, "star": 3}


def test_a_typed_query_is_kept_marked_and_downloaded_as_shown(taught, page):
    own = "SELECT * { ?pool wix:label ?label }\nODER BY ?label"
    page.goto(f"{taught.base_url}#query")
    field = page.get_by_label("SPARQL query")
    expect(field).not_to_be_empty()
    field.fill(own)
    page.reload()
    page.get_by_role("button", name="How many examples has each label").click()
    expect(page.locator("#query-result td:first-child")).to_have_text(["boat", "fish", "star"])
    post(taught, "forget", label="fish")
    with page.expect_download() as saved:
        click(page, "Download CSV")
    assert [row[0] for row in csv.reader(saved.value.path().read_text().splitlines())] == [
        "label",
        "boat",
        "fish",
        "star",
    ]
    page.get_by_role("button", name="Yours:").click()
    expect(field).to_have_value(own)
    expect(page.locator("#query-form mark")).to_have_text("ODER")


def test_a_rule_is_added_proved_and_retracted(empty, page):
    page.goto(f"{empty.base_url}#facts")
    page.get_by_label("Add facts and rules").fill("cat(tom).\npet(X) :- cat(X).")
    click(page, "Add")
    expect(page.locator("#fact-list tbody tr")).to_have_count(2)
    click(page, "Query", "link")
    page.get_by_label("Language").select_option("prolog")
    page.get_by_label("Goal").fill("(pet ?who)")
    click(page, "Run")
    page.locator("#query-result summary").click()
    expect(page.locator(".proof")).to_contain_text("(cat tom) is stated")
    page.go_back()
    click(page, "Retract (cat tom)")
    expect(page.locator("#fact-list tbody tr")).to_have_count(1)


def test_a_scene_tables_columns_are_chosen_on_the_page(taught, page):
    page.goto(f"{taught.base_url}#scenes")
    choose(
        page,
        "Import a table of scenes…",
        upload("t.csv", b"Seen;Place\nsailing boat/gull;harbour\nstove/sink;kitchen\n"),
    )
    page.get_by_role("dialog").get_by_role("combobox", name="Scenes").select_option("Place")
    page.get_by_role("dialog").get_by_role("combobox", name="Words").select_option("Seen")
    page.get_by_label("Between the words").fill("/")
    click(page, "Import")
    page.get_by_label("Find a scene").fill("harb")
    expect(page.locator("#scene-chips .chip")).to_have_text(["harbour"])
    draw(page, "boat")
    expect(page.locator("#scene-pad .boxes text")).to_contain_text("boat")
    page.get_by_label("Where would you find these?").fill("stove " + " ".join(f"zq{n}x" for n in range(900)))
    expect(page.locator("#scene-result")).to_contain_text("kitchen")
    assert len(page.locator("#scene-result").inner_text()) < 600
    expect(page.locator("#scene-pad polyline")).to_have_count(len(strokes("boat")))
