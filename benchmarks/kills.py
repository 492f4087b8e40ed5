"""The long form of the test that kills the daemon while one call in seven fails.

python benchmarks/kills.py [KILLS [SEED]]
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from fake_bluesky import FakeBluesky
from fake_mastodon import FakeMastodon
from fake_site import FakeSite
from fake_x import FakeX
from soak import soak

if __name__ == "__main__":
    kills, seed = map(int, [*sys.argv[1:], *("100", "2")[len(sys.argv) - 1 :]])
    with FakeX() as x, FakeBluesky() as bluesky, FakeMastodon() as mastodon, FakeSite() as site:
        os.chdir(folder := tempfile.mkdtemp())
        os.environ |= x.env | bluesky.env | mastodon.env | site.env
        os.environ |= {"CALMWIRE_DB": "calmwire.db", "CALMWIRE_CONFIG": "calmwire.toml"}
        print(f"{kills} kills, seed {seed}, in {folder}")
        print(soak(x, bluesky, mastodon, site, seed, kills))
