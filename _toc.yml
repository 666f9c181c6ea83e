format: jb-book
root: book/index
parts:
  - caption: Start here
    chapters:
      - file: notebooks/primer
      - file: book/corpora
      - file: book/claims
  - caption: Chinese labelling (2016)
    chapters:
      - file: notebooks/zh_relations
      - file: notebooks/zh_markers
      - file: notebooks/zh_coarse
      - file: notebooks/zh_features
      - file: notebooks/zh_gap
      - file: notebooks/zh_fine
  - caption: English parsing (2015)
    chapters:
      - file: notebooks/en_connectives
      - file: notebooks/en_arguments
      - file: notebooks/en_filter
      - file: notebooks/en_non_explicit
      - file: notebooks/en_parser
      - file: notebooks/en_gap
  - caption: Evaluation
    chapters:
      - file: notebooks/zh_evaluation
      - file: notebooks/en_evaluation
  - caption: Beyond the papers
    chapters:
      - file: book/ours
      - file: notebooks/en_improved
      - file: notebooks/en_raw
      - file: notebooks/en_disrpt
      - file: notebooks/zh_improved
      - file: notebooks/zh_parsing
      - file: notebooks/zh_encoder
      - file: notebooks/en_encoder
        sections:
          - file: notebooks/en_small
      - file: notebooks/zh_network
      - file: book/speed
  - caption: Do it yourself
    chapters:
      - file: notebooks/zh_sweep
      - file: notebooks/your_texts
  - caption: Labs and teaching
    chapters:
      - file: notebooks/lab_parse
      - file: notebooks/lab_annotate
      - file: notebooks/lab_feature
      - file: book/teaching
  - caption: What the field does now
    chapters:
      - file: notebooks/finetuning
      - file: notebooks/prompting
      - file: notebooks/trees
  - caption: Manual
    chapters:
      - file: docs/install
      - file: book/choosing
      - file: docs/parsing
      - file: docs/models
      - file: docs/corpora
      - file: docs/retraining
      - file: docs/scoring
      - file: docs/building
      - file: docs/studies
      - file: docs/architecture
  - caption: Reference
    chapters:
      - file: book/deviations
      - file: book/recorded
      - file: book/glossary
      - file: book/api
      - file: book/bibliography
