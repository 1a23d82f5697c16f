"""The report on a user's stimuli, as its reader sees it."""

import nbformat


def test_a_missing_condition_is_no_group_and_counts_and_warnings_are_plain(rolebook, tmp_path):
    (file := tmp_path / "mine.csv").write_text(
        "verb,role,noun,condition,score\n"
        "cut,patient,bread,,1\ncut,patient,cake,NA,1\ncut,patient,time,odd,1\n"
    )
    report, out = tmp_path / "report.ipynb", tmp_path / "out.csv"
    assert rolebook("run", "stimuli", "-p", "file", file, "-p", "out", out, "--out", report)[0] == 0
    outputs = [each for cell in nbformat.read(report, 4).cells for each in cell.get("outputs", [])]
    shown = str(outputs)
    assert "“odd” scores highest" in shown
    assert "'score_input'" in shown.replace("\\'", "'") and "UserWarning" not in shown
    counts = next(str(each) for each in outputs if "median count" in str(each))
    assert ".00<" not in counts
