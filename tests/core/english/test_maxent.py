import pytest

from discourse_core.english.maxent import fit_maxent, probabilities


@pytest.mark.parametrize("tags", ["xy", [1, 5]])  # a reader may add a feature that is a number
def test_adding_the_weights_gives_scikit_learns_probabilities(tags):
    rows = [{"word": word, "tag": tag} for word in "abc" for tag in tags]
    model = fit_maxent(rows, [0, 0, 1, 2, 2, 1])
    asked = [*rows, {"word": "new", "tag": tags[0]}, {"word": "new"}]
    assert probabilities(model, asked) == pytest.approx(model.predict_proba(asked), abs=1e-12)
