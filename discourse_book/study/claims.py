"""What the papers claim, each in our words and with its place, and what we ask besides."""

from typing import NamedTuple

KINDS = {
    "method": "about a method",
    "corpus": "about the paper's corpus",
    "result": "an empirical result",
    "premise": "a premise of the method, with roots in earlier work",
    "assumption": "an assumption",
    "construction": "an argument from how the method is built",
    "question": "our own question",
}


class Claim(NamedTuple):
    kind: str
    place: str  # in the paper
    statement: str
    evidence: str  # what the paper prints in support
    notebook: str
    section: str  # the heading there over our table
    obstacle: str = ""  # what works against it on any corpus; shown unless it carries over


CLAIMS = {
    "zh1": Claim(
        "corpus",
        "§3, Table 1",
        "Expansion is the largest class and Temporal the smallest, "
        "and explicit relations outnumber implicit ones.",
        "Expansion 47%, Temporal 6%; 70% explicit.",
        "zh_relations",
        "Relations by class",
    ),
    "zh2": Claim(
        "method",
        "§5.1, Table 2",
        "From easiest to hardest, the classes run Expansion, Comparison, Contingency, Temporal.",
        "F 0.78, 0.75, 0.73 and 0.53.",
        "zh_coarse",
        "Scores by class",
    ),
    "zh3": Claim(
        "method",
        "§5.1, Table 3",
        "Word unigrams (F5) are the best single feature, Marker-Sum (F7) is second, "
        "and Marker-Precedence (F8) fourth.",
        "Macro F 0.60, 0.58 and 0.43, with parts of speech (F4) third at 0.56.",
        "zh_features",
        "Scores by feature",
    ),
    "zh4": Claim(
        "method",
        "§5.1, Table 3",
        "Marker-Sum (F7) beats word unigrams (F5) on Contingency, Comparison and Expansion.",
        "F 0.63 against 0.58, 0.61 against 0.51, and 0.70 against 0.67.",
        "zh_features",
        "Markers against words",
        "Marker-Sum knows only the classes that a lexicon gives to markers (the authors' lexicon is "
        "unpublished), so it has little to go on where no marker signals the relation, while the "
        "unigrams see the markers and every other word.",
    ),
    "zh5": Claim(
        "method",
        "§5.2",
        "Fine-grained labelling scores lower than four-way labelling.",
        "0.57 against 0.75.",
        "zh_fine",
        "Scores by subtype",
    ),
    "zh6": Claim(
        "method",
        "§5.2, Table 4",
        "The subtypes that score best tend to be the larger ones.",
        "The four subtypes at 0.70 or above have 147 to 1,468 instances.",
        "zh_fine",
        "What makes a subtype easy?",
    ),
    "zh7": Claim(
        "method",
        "§5.2",
        "The subtypes of Temporal and of Expansion are easier than the others.",
        "Mean F 0.43 and 0.45, against 0.41 for Contingency and 0.35 for Comparison.",
        "zh_fine",
        "What makes a subtype easy?",
    ),
    "zh8": Claim(
        "method",
        "§4.1, Figure 1",
        "Together, the three linking rules pick the right markers out of the possible ones.",
        "One worked example, and no figure.",
        "zh_markers",
        "Do the rules pick the right markers?",
    ),
    "en1": Claim(
        "method",
        "§2.1.1, Table 1",
        "A level-order scan of the tree finds a high share of the connectives.",
        "13,911 found in the training part.",
        "en_connectives",
        "What the scan finds",
        "The scan can find only the connectives on its list, and the paper's 100 cover its own "
        "corpus, while another corpus may have more.",
    ),
    "en2": Claim(
        "premise",
        "§2.1.1",
        "A word's place in the tree helps to tell whether it is a connective, "
        "and so does the word itself.",
        "F 0.901 with both, and no figure for either alone. The tree features are from earlier work.",
        "en_connectives",
        "Judging the candidates",
    ),
    "en3": Claim(
        "method",
        "§2.1.2",
        "Pruning alone has low recall, and the rest-of-sentence candidate boosts Arg2's.",
        "Recall 37.5% for Arg1 and 51.3% for Arg2, which rises to 93.1%.",
        "en_arguments",
        "What pruning can reach",
        "The paper does not say when a candidate counts as an argument, and recall is higher if "
        "several candidates may add up to one.",
    ),
    "en4": Claim(
        "result",
        "§2.1.2",
        "The sentence before a connective supplies only Arg1.",
        "No figure; the authors base it on their empirical results.",
        "en_arguments",
        "Where arguments lie",
    ),
    "en5": Claim(
        "construction",
        "§2.1.2",
        "No pruned candidate can overlap its connective, so a constraint against that is useless.",
        "No figure is needed: a sibling of the path cannot hold the connective.",
        "en_arguments",
        "Where arguments lie",
    ),
    "en6": Claim(
        "assumption",
        "§2.2",
        "Explicit and non-explicit relations do not share a sentence.",
        "No figure; the authors say that they assume it.",
        "en_filter",
        "Do the two kinds share a sentence?",
        "A sentence can hold a connective and still relate to its neighbour without one, so the "
        "assumption simplifies the parser at the price of those relations.",
    ),
    "en7": Claim(
        "corpus",
        "§2.2.2 and §2.2.3, Tables 3 and 4",
        "AltLex is negligible, and EntRel is the most frequent non-explicit sense.",
        "AltLex 2.94%; EntRel 23.2%, ahead of Conjunction at 18.64%.",
        "en_non_explicit",
        "What there is to find",
    ),
    "en8": Claim(
        "premise",
        "§2.2.3",
        "The words at the edges of the arguments help to predict a non-explicit sense.",
        "No figure; an intuition drawn from earlier work.",
        "en_non_explicit",
        "How well it does",
    ),
    "en9": Claim(
        "method",
        "§3 and §4, Table 5",
        "Finding the arguments is the weak stage, and drags the whole parser down.",
        "On test, F is 0.7867 for connectives and 0.0457 for both arguments.",
        "en_parser",
        "Which stage loses the most?",
    ),
}

# The authors claim none of these, so no answer counts for or against them.
QUESTIONS = {
    "q1": Claim(
        "question",
        "",
        "Does each linking rule add something to the other two?",
        "",
        "zh_markers",
        "Do the rules pick the right markers?",
    ),
    "q2": Claim(
        "question",
        "",
        "Does Arg2 always end within the sentence of its connective?",
        "",
        "en_arguments",
        "Where arguments lie",
    ),
    "q3": Claim(
        "question",
        "",
        "Does it help to demand at least one Arg1 and one Arg2?",
        "",
        "en_arguments",
        "From labels to arguments",
    ),
}
JUDGED = CLAIMS | QUESTIONS
