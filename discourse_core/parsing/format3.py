"""Open networks of formats 2 and 3, whose two calibration curves were stored as one."""

from typing import Any

from discourse_core.encoder.evidence import INPUTS


def split_curve(model: dict[str, Any]) -> None:
    """The old curve had a weight for each input, and then what an explicit relation adds to each."""
    parser = model["parser"] or {}
    if curve := parser.pop("curve", None):
        calibration = {"kind": "Calibration", "inputs": INPUTS, "threshold": curve["threshold"]}
        if curve["weights"]:
            common, added = curve["weights"][: len(INPUTS)], curve["weights"][len(INPUTS) :]
            calibration["non_explicit"] = weights = [*common, curve["bias"]]
            calibration["explicit"] = [own + more for own, more in zip(weights, added, strict=True)]
        parser["calibration"] = calibration
