"""The stages of the ``improved`` parser, and one sentence on its way through their arrays.

>>> from discourse_core import load_parser
>>> from discourse_core.text import read_document
>>> parser = load_parser("en", "improved")
>>> document = read_document("We stayed in, because it rained.", "en")

**Words** (``words.py``, ``tagger.py``). Each word is a row, and each fact about the words is a
column. Punctuation has no row. Gap *n* lies just before row *n*, so rows ``3:6`` run from gap 3 to
gap 6::

    row     0     1        2      3         4     5
            We    stayed   in ,   because   it    rained .
    gap   0     1        2      3         4     5          6

>>> words = parser.read([document])
>>> words.token  # each row's place among the tokens, of which the comma is number 3
array([0, 1, 2, 4, 5, 6])
>>> words.before != 0  # whether punctuation comes before it
array([False, False, False,  True, False, False])
>>> words.is_verb
array([False,  True, False, False, False,  True])

**Boundaries** (``boundaries.py``). Each gap gets the log odds that one argument ends there and the
other begins. Besides the sentence's edges, only gap 3 is likely.

>>> analysis = parser.stages.read(words)
>>> analysis.boundaries.splits > 0
array([ True, False, False,  True, False, False,  True])

**Connectives** (``connectives.py``). Each is a range of rows. There is one, *because*.

>>> analysis.connectives.start, analysis.connectives.stop
(array([3]), array([4]))

**Candidates** (``candidates.py``, ``spans.py``). Each is four gaps: where Arg1 starts and stops, and
where Arg2 does. Read down the columns: the first candidate has rows ``0:3`` and ``3:6``, that is,
*We stayed in* and *because it rained*. All four have anchor 0, the first connective, so they are
rivals.

>>> found = parser.stages.candidates(analysis, explicit=True).found
>>> for column in found.anchor, found.start1, found.stop1, found.start2, found.stop2:
...     print(column)
[0 0 0 0]
[0 2 0 4]
[3 3 2 6]
[3 3 2 0]
[6 6 6 4]

**Ranking and senses** (``ranking.py``, ``senses.py``). The best of each anchor's rivals is kept, and
gets a sense.

>>> best, senses, evidence = parser.stages.propose(analysis, explicit=True)
>>> best.start1, best.stop1, best.start2, best.stop2
(array([0]), array([3]), array([3]), array([6]))
>>> senses.tolist()
['Contingency.Cause.Reason']

**Output** (``calibration.py``, ``output.py``). The stages' evidence becomes one probability. Rows
become characters again, with the punctuation and without the connective, as in the training corpus.

>>> [[relation]] = parser.predict(words)
>>> document.quote(relation.arg1), document.quote(relation.arg2)
('We stayed in,', 'it rained.')

That was the ``SENTENCE_BASED`` configuration (``configuration.py``). ``CLAUSE_BASED`` differs most
in its candidates, and ``pointers.py`` follows a Chinese sentence through those.
"""
