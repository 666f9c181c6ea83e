import pytest

from discourse_core.english.maxent import fit_maxent, probabilities


def test_adding_the_weights_gives_scikit_learns_probabilities():
    rows = [{"word": word, "tag": tag} for word in "abc" for tag in "xy"]
    model = fit_maxent(rows, [0, 0, 1, 2, 2, 1])
    asked = [*rows, {"word": "new", "tag": "x"}, {"word": "new"}]
    assert probabilities(model, asked) == pytest.approx(model.predict_proba(asked), abs=1e-12)
