"""Tests in which python-chess is the client and the judge. TABIYA names the binary."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))


@pytest.fixture
def tabiya():
    return os.environ.get("TABIYA", str(ROOT / "target/debug/tabiya"))


@pytest.fixture
def data():
    if not os.environ.get("TABIYA_TEST_DATA"):
        pytest.skip("needs TABIYA_TEST_DATA")
    return Path(os.environ["TABIYA_TEST_DATA"])
