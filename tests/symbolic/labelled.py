"""The files of labelled claims. `test_claims.py` says what each label means."""

import tomllib
from pathlib import Path

FOLDER = Path(__file__).with_name("claims")
KINDS = sorted(path.stem for path in FOLDER.glob("*.toml"))


def claim_groups(*kinds):
    """Each group has a name, its hypotheses, and a list of claims for each label."""
    files = (tomllib.loads((FOLDER / f"{kind}.toml").read_text(encoding="utf-8")) for kind in kinds)
    return [group for file in files for group in file["group"]]
