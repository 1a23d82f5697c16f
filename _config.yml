# Build with `rolebook build`, which executes the notebooks and then renders copies of them.
title: rolebook
author: the rolebook authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [.conda, .nltk_data, _build]

execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, dollarmath, smartquotes]

html:
  use_multitoc_numbering: true  # or the exercises of the two parts share their numbers
  extra_footer: Prose and data are under CC BY-SA 4.0, code under the MIT licence.

sphinx:
  extra_extensions:
    - sphinx-mathjax-offline
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_exercise
    - rolebook.publish.glossary
    - rolebook.publish.scripts
  recursive_update: true
  config:
    myst_heading_anchors: 3
    exercise_style: solution_follow_exercise
    nb_render_markdown_format: myst
    smartquotes_action: qe  # not dashes, or --out would lose a hyphen
    autodoc_typehints: none
    autodoc_member_order: bysource
    html_context: {default_mode: auto}
    html_theme_options:
      navbar_persistent: []  # or the search box appears twice
