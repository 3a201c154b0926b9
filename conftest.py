"""Hand each chapter to nbval, which runs its cells in order and fails on any that raises."""

import gc
from unittest.mock import patch

import jupytext
from nbval.plugin import IPyNbFile


class Chapter(IPyNbFile):
    def collect(self):
        # nbval reads only .ipynb files, and has no hook for another format.
        with patch("nbformat.read", return_value=jupytext.read(self.path, fmt="md:myst")):
            cells = list(super().collect())
        for cell in cells:
            cell.options["check"] = False  # a chapter stores no output to compare with; it asserts instead
        return cells


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".md" and file_path.parent.name == "chapters":
        return Chapter.from_parent(parent, path=file_path)
    return None


def pytest_configure(config):
    config.option.nbval_current_env = True


def pytest_collection_finish():
    """Thousands of collected tests would otherwise be searched for garbage again and again."""
    gc.freeze()


def pytest_xdist_make_scheduler(config, log):
    """The cells of a chapter share a kernel, so a file stays on one worker."""
    from xdist.scheduler import LoadFileScheduling

    return LoadFileScheduling(config, log)
