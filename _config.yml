# `discourse book` stages this file with book/ and the executed notebooks, then renders them.
title: Discourse Parsing, Rerun
author: the discourse-core contributors
copyright: "2027"
only_build_toc_files: true
execute:
  execute_notebooks: "off"  # papermill has run them
parse:
  myst_enable_extensions: [colon_fence]  # no dollar maths: the book loads nothing from outside
bibtex_bibfiles: [book/references.bib]
repository:
  url: ""  # set this, or pass --repository, to get launch buttons
  branch: main
html:
  use_multitoc_numbering: false
  home_page_in_navbar: true
launch_buttons:
  binderhub_url: ""
sphinx:
  recursive_update: true
  config:
    html_theme_options:
      navbar_persistent: []  # the sidebar has the search box
    html_context: {default_mode: auto}  # light or dark, as the reader's system is
    language: en
    highlight_language: text  # a block that names no language is a command
    templates_path: [_templates]
    html_additional_pages: {search: search.html}
    myst_heading_anchors: 4
    nitpick_ignore_regex: [[myst, verdict-.*]]  # these anchors are in outputs, where MyST cannot see
    bibtex_reference_style: author_year
    bibtex_default_style: author_year
    nb_merge_streams: true  # printed lines stay in one box
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    autodoc_typehints: none
    toc_object_entries: false
    html_use_index: false
    # Jupyter Book's own list, plus autodoc and less Thebe, whose script fails on every page.
    extensions:
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinxcontrib.bibtex
      - sphinx.ext.autodoc
      - discourse_book.publishing.extension
