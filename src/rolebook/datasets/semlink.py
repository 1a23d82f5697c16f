"""SemLink: which FrameNet element each PropBank role is, by way of VerbNet."""

import json
from collections import defaultdict
from xml.etree import ElementTree

from helpers.sources import fetch

RoleMapping = tuple[str, str, str]  # a numbered role, a frame, and its element in lower case


def read_semlink() -> dict[str, list[RoleMapping]]:
    """PropBank to VerbNet, and VerbNet to FrameNet, joined."""
    folder = fetch("semlink")
    to_verbnet = json.loads((folder / "instances/pb-vn2.json").read_bytes())
    frames_of = defaultdict(set)
    for member, frames in json.loads((folder / "instances/vn-fn2.json").read_bytes()).items():
        parts = member.split("-")  # 21.1-1-chip
        frames_of[parts[0], parts[-1]].update(frames)
    to_element = defaultdict(set)
    for group in ElementTree.parse(folder / "other_resources/VN-FNRoleMapping.txt").iter("vncls"):
        for pair in group.iter("role"):
            key = (group.attrib["class"].split("-")[0], group.attrib["fnframe"])
            to_element[*key, pair.attrib["vnrole"].lower()].add(pair.attrib["fnrole"].lower())
    return {
        roleset: [
            (role, frame, element)
            for verb_class, roles in classes.items()
            for top in [verb_class.split("-")[0]]
            for frame in sorted(frames_of[top, roleset.rpartition(".")[0]])
            for role, theme in roles.items()
            for element in sorted(to_element[top, frame, theme.lower()])
        ]
        for roleset, classes in to_verbnet.items()
    }
