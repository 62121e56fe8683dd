import io
import json
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.web.helpers import choose, click, expect_status, label_counts, page_png, png, upload
from wixkb.diagrams import samples


def send(client, name, files, **fields):
    return client.post(f"api/{name}", files=[("file", each) for each in files.items()], data=fields)


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def coco(sample, picture):
    symbols = sample.truth.symbols
    return json.dumps(
        {
            "images": [{"id": 1, "file_name": picture}],
            "categories": [{"id": n, "name": each.label} for n, each in enumerate(symbols)],
            "annotations": [{"image_id": 1, "category_id": n, "bbox": each.box} for n, each in enumerate(symbols)],
        }
    ).encode()


def test_a_folder_is_previewed_corrected_and_taught(empty, page, tmp_path):
    for folder, name, seed in [("boat", "boat", 1), ("boat", "boat", 2), ("boat", "star", 3), ("stra", "star", 1)]:
        (tmp_path / "mine" / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / "mine" / folder / f"{name}{seed}.png").write_bytes(png(name, seed))
    (tmp_path / "mine/boat/broken.png").write_bytes(png("boat")[:60])
    page.goto(f"{empty.base_url}#teach")
    choose(page, "Choose a folder…", tmp_path / "mine")
    expect(page.locator("#preview")).to_contain_text("mine/boat/broken.png")
    page.get_by_label("Label of stra").fill("star")
    click(page, "mine/boat/star3.png")
    page.get_by_label("Its label").fill("star")
    click(page, "Change")
    choose(
        page, "Choose files…", [upload("cup-01.png", png("cup")), upload("more.zip", zipped({"sun/a.png": png("sun")}))]
    )
    expect(page.locator("#batch-count")).to_have_text("6 examples of 4 labels")
    assert label_counts(empty) == {}
    page.get_by_role("button", name="Teach all").dblclick()
    expect_status(page, "Learned 6 examples")
    assert label_counts(empty) == {"boat": 2, "cup": 1, "star": 2, "sun": 1}


def test_a_dropped_folder_keeps_its_labels(empty, page, tmp_path):
    (tmp_path / "mine/cup").mkdir(parents=True)
    (tmp_path / "mine/cup/1.png").write_bytes(png("cup"))
    page.goto(str(empty.base_url))
    expect(page.locator("#welcome")).to_be_visible()
    mouse, data = page.context.new_cdp_session(page), {"items": [], "files": [str(tmp_path / "mine")]}
    for kind in ("dragEnter", "dragOver", "drop"):
        mouse.send(
            "Input.dispatchDragEvent", {"type": kind, "x": 99, "y": 199, "data": data | {"dragOperationsMask": 1}}
        )
    expect(page.get_by_label("Label of cup")).to_have_value("cup")


def test_a_sheet_is_taught_by_rows(empty, page):
    sheet = Image.new("L", (1200, 800), 255)
    for row, name in enumerate(["star", "house"]):
        for column in range(3):
            sheet.paste(Image.open(io.BytesIO(png(name, column))), (50 + 400 * column, 50 + 400 * row))
    sheet.save(content := io.BytesIO(), "png")
    page.goto(f"{empty.base_url}#teach")
    page.get_by_label("Each file is a sheet").check()
    choose(page, "Choose files…", upload("sheet.png", content.getvalue()))
    page.get_by_label("Label of sheet.png, row 1").fill("star")
    page.get_by_label("Label of sheet.png, row 2").fill("house")
    click(page, "Teach all")
    expect_status(page, "Learned 6 examples")
    assert label_counts(empty) == {"house": 3, "star": 3}


@pytest.mark.parametrize("is_zipped", [False, True])
def test_boxed_pages_are_taught_loose_or_zipped(empty, is_zipped):
    sample = samples.circuit(1)
    files = {"page.png": page_png(sample), "boxes.json": coco(sample, "page.png")}
    files = {"pages.zip": zipped(files)} if is_zipped else files
    preview = send(empty, "preview", files).json()
    assert (preview["items"], [each["source"] for each in preview["pages"]]) == (
        [],
        ["pages.zip/" * is_zipped + "page.png"],
    )
    assert send(empty, "learn-files", files).json()["pages"] == 1
    assert label_counts(empty).keys() == {symbol.label for symbol in sample.truth.symbols}


def test_a_list_labels_the_pictures_that_it_names_and_hides_no_others(empty):
    files = {"1.png": png("cup"), "sun-2.png": png("sun"), "list.csv": b"file,label\n1.png,mug\n"}
    assert [item["label"] for item in send(empty, "preview", files).json()["items"]] == ["mug", "sun"]


def test_files_are_stored_all_or_none(empty):
    assert send(empty, "learn-files", {"a/1.png": png("cup"), "b/2.png": png("sun")[:60]}).status_code == 400
    refused = send(empty, "import", {"1.krf": b"(a b)", "2.krf": b"(a", "3.csv": b"scene,word\nk,w"})
    assert refused.json()["error"].startswith("2.krf, line 1")
    assert (label_counts(empty), empty.get("api/facts").json()["count"]) == ({}, 0)


def test_an_upload_neither_reads_nor_writes_outside_its_folder(empty, tmp_path):
    sample, private = samples.circuit(1), tmp_path / "private.png"
    private.write_bytes(page_png(sample))
    for files in (
        {"boxes.json": coco(sample, str(private))},
        {"pages.zip": zipped({"boxes.json": coco(sample, str(private))})},
        {"list.csv": f"file,label\n{private},secret\n".encode()},
    ):
        assert "data:image" not in send(empty, "preview", files).text
        assert send(empty, "learn-files", files).status_code == 400
    for name in (f"../..{tmp_path}/out/1.png", f"{tmp_path}/out/1.png"):
        assert send(empty, "preview", {name: png("cup")}).json()["items"][0]["label"] == "out"
    assert not (tmp_path / "out").exists()
