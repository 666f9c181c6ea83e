# Where our rerun departs from a paper, or had to choose. deviations.md shows them.
# "claims" are those that rest on the choice. "choice" is the key in study/readings.py under
# which another reading is run, if one is.

- title: The corpus
  of: both
  paper: uses a licensed corpus.
  here: uses an [open substitute](corpora.md) by default (`corpus`).
  claims: [all]

- title: Intervals and baselines
  of: both
  paper: prints single figures.
  here: adds 95% intervals and a majority baseline.
  claims: [all]

- title: The split
  of: zh
  paper: does not describe its test split.
  here: pools five folds of whole documents (`folds`). The other reading shuffles the instances.
  claims: [zh2, zh3, zh4, zh5, zh6, zh7]
  choice: shuffled

- title: The instances
  of: zh
  paper: is given its units, and knows only explicit and implicit relations. It pools the two.
  here: cuts the units from the gold arguments, and also reports the two kinds apart. AltLex relations are instances too, and count as neither.
  claims: [zh1, zh2, zh3, zh4, zh5, zh6, zh7]
  choice: altlex

- title: The subtypes
  of: zh
  paper: has 25 subtypes, with the rare ones removed.
  here: takes the corpus's labels, restated by text order, that have at least 25 instances (`min_count`). The coarse task keeps every instance.
  claims: [zh5, zh6, zh7]

- title: The lexicon
  of: zh
  paper: does not publish its list of markers, and never measures its linking rules.
  here: has its own list (`lexicon_file`), which is model-written and matched on whole words in either script. It finds two more candidates in S1, the paper's example sentence, than the paper lists, and keeps the same three. We score the rules against gold connectives.
  claims: [zh2, zh3, zh4, zh5, zh6, zh7, zh8, q1]

- title: Ties between markers
  of: zh
  paper: leaves ties between its rules open. For Marker-Precedence it takes the first single marker from ds2 to ds1, which are its names for unit 2 and unit 1.
  here: prefers the longer marker, then the closer pair, then the earlier. Of two overlapping single markers, the longer always wins. The other reading puts the earlier pair before the closer. Marker-Precedence takes the first single marker of unit 2, or else the first of unit 1.
  claims: [zh8, q1]
  choice: ties

- title: Words and synonyms
  of: zh
  paper: counts words for F1, F3, F5 and F6, and expands F3 with the Cilin thesaurus.
  here: does not count punctuation as a word, and keeps the words of a corpus that is already segmented. F3 counts the distinct words of unit 1 that recur in unit 2, or share a Cilin synonym set with a word there.
  claims: [zh2, zh3, zh4]

- title: The tagger
  of: zh
  paper: does not say which program gave the parts of speech for F4.
  here: uses the tags of jieba, a common one. [Why 0.56?](notebooks/zh_gap.ipynb) shows how much the tags can matter.
  claims: [zh2, zh3]

- title: F6 and rare pairs
  of: zh
  paper: sets no floor on a word pair's count, and leaves ties open.
  here: sets none, and shows what one changes (`pmi_floors`). Ties go to the more frequent pair, then by character order.
  claims: [zh2, zh3, zh4, zh5, zh6, zh7]
  choice: features__F6__min_count

- title: F8 and its four values
  of: zh
  paper: calls F8 both Precedence and Preference. Its abstract speaks of a distribution, and §4.3 only of four features.
  here: gives the chosen marker's shares of the four classes in the training part, and zeros if there is no marker. The other reading gives its classes in the lexicon.
  claims: [zh2, zh3, zh4, zh5, zh6, zh7]
  choice: features__F8__binary

- title: The classifier and its search
  of: zh
  paper: uses scikit-learn's logistic regression, with a repeated 5-fold search over a grid that it does not state.
  here: uses one-vs-rest liblinear, which was the default in 2016. The search is two repeats (`repeats`) over 0.01, 0.1, 1 and 10 (`c_grid`), by accuracy, with stratified folds of instances.
  claims: [zh2, zh3, zh4, zh5, zh6, zh7]

- title: Class weights
  of: zh
  paper: mentions none, though its recall on Temporal suggests them.
  here: has none by default (`class_weight`).
  claims: [zh2, zh3, zh4, zh5, zh6, zh7]
  choice: class_weight

- title: The micro average
  of: zh
  paper: prints a “Micro-Avg” whose precision and recall differ.
  here: sets it beside the weighted average, [which it seems to be](notebooks/zh_evaluation.ipynb).
  claims: [zh5]

- title: The list of connectives
  of: en
  paper: uses PDTB 2's 100 connectives.
  here: takes those of the training part, unless the corpus has PDTB 2's senses (`inventory`).
  claims: [en1, en2, en9]
  choice: inventory

- title: The trees
  of: en
  paper: has trees without function tags, the suffixes that give a phrase's role, as in NP-SBJ for a subject.
  here: strips GUM's function tags, since they come from gold dependencies.
  claims: [en1, en2, en3, en9]

- title: The scan and its features
  of: en
  paper: scans the nodes from the top of the tree down, level by level. It announces seven features and lists six. Our copy of its Table 1 lacks the total.
  here: takes the highest node whose words spell a connective, and the higher of two accepted ones that are nested. It uses the six features, and quotes no total.
  claims: [en1, en2, en5]

- title: The classifier
  of: en
  paper: uses an “adapted” maximum entropy model.
  here: uses multinomial logistic regression with an L2 penalty, which keeps its weights small (`c`). The other reading has a tenth of the penalty.
  claims: [en2, en8, en9]
  choice: c

- title: Matching a candidate to an argument
  of: en
  paper: does not say how a candidate gets its gold label, or how pruning's recall is counted.
  here: gives a candidate the argument that holds all its words (`label_share`), and counts an argument as reached if some candidates rebuild it exactly, punctuation aside (`rebuild_share`). Under the other reading, one candidate must equal the argument (`matching`). [Why 0.04?](notebooks/en_gap.ipynb) follows that one.
  claims: [en3, en9, q3]
  choice: matching

- title: Odd candidates
  of: en
  paper: takes a connective to be one node, and gives no features for the rest-of-sentence candidate.
  here: lets the smallest covering node stand in where a gold connective is not one, and makes that node's other children candidates too. The context and the path of the rest of the sentence are the constant `REST`.
  claims: [en3, en5, en9]

- title: From labels to arguments
  of: en
  paper: does not say how labels become arguments.
  here: takes the union of the candidates, less the connective. A word claimed twice goes to the more probable argument (`contested`).
  claims: [en9]
  choice: contested

- title: Kong's constraints
  of: en
  paper: does not say whether the submitted system used them. They are rules that make the candidates' labels fit together.
  here: has them off by default (`constraints`). It solves them exactly by trying each pair, with no integer programming library.
  claims: [en9, q3]
  choice: constraints

- title: The sentences that the filter drops
  of: en
  paper: drops the sentences labelled as explicit.
  here: drops any sentence that an explicit relation's connective or arguments touch. The other reading drops only the connective's (`drops`).
  claims: [en6, en9]
  choice: drops

- title: Edge words
  of: en
  paper: describes its feature Arg1Last3 as words of Arg2, and drops the senses under 1%.
  here: takes the last three words of Arg1, and skips punctuation. It drops the same senses (`min_share`).
  claims: [en8, en9]
  choice: last3

- title: The scorer
  of: en
  paper: reports the shared task's official scorer, and blames the argument labeller without a test.
  here: matches one to one without punctuation, and gives the official figure beside that. For PDTB 2's senses the official scorer is the default (`scorer`, `senses`). We test the blame by replacing each stage with gold.
  claims: [en9]
  choice: scorer
