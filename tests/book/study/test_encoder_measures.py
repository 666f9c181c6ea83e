import numpy as np

from discourse_book.study.measures.encoders import describe_calibration
from discourse_core.evaluation.intervals import Estimate


def band(stated, low, high):
    return {"mean stated": stated, "share right": Estimate(np.linspace(low, high, 100))}


def test_calibration_is_described_by_the_bands_that_miss():
    bands = {"0.0 to 0.2": band(0.1, 0.05, 0.15)}
    assert describe_calibration(bands).startswith("In all the bands")
    bands |= {"0.2 to 0.4": band(0.3, 0.4, 0.5), "0.4 to 0.6": band(0.5, 0.2, 0.3)}
    said = describe_calibration(bands)
    assert said.startswith("In 1 of the 3 bands")
    assert said.endswith("From 0.2 to 0.4, it is too modest. From 0.4 to 0.6, it is too sure.")
