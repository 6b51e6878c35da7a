from pathlib import Path


def test_card_and_signature_describe_the_version_and_names_stay_text(finished):
    version = finished.client.get_model_version("s", "1")
    folder = Path(version.source.removeprefix("file://"))
    card = (folder / "model_card.md").read_text("utf-8")
    assert version.description == card
    for part in (
        "2016-01 to 2024-12",
        "O'Brien &#60;b&#62;",
        "damped_persistence: CV RMSE 0.0",
        "limits",
    ):
        assert part in card
    assert "tensorflow==" in (folder / "requirements.txt").read_text()
    assert {"signature:", "saved_input_example_info:"} <= set(
        (folder / "MLmodel").read_text().split()
    )
    assert not [path for path in folder.rglob("*") if path.suffix in (".pkl", ".py")]
