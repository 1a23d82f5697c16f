format: jb-book
root: notebooks/welcome
parts:
  - caption: Try it
    chapters:
      - file: notebooks/explorer
      - file: notebooks/stimuli
  - caption: Thematic fit
    numbered: 1
    chapters:
      - file: notebooks/ratings
      - file: notebooks/distributional_memory
      - file: notebooks/typedm
      - file: notebooks/semantic_roles
      - file: notebooks/centroid
      - file: notebooks/onebest
      - file: notebooks/clustering
      - file: notebooks/vrc
      - file: notebooks/results
      - file: notebooks/smoothing
      - file: notebooks/design
  - caption: Implicit arguments
    numbered: 1
    chapters:
      - file: notebooks/implicit_arguments
      - file: notebooks/alignment
      - file: notebooks/coreference
      - file: notebooks/induction
      - file: notebooks/linker
      - file: notebooks/neural_linker
      - file: notebooks/coherence
  - caption: In the end
    chapters:
      - file: notebooks/replicated
      - file: book/departures
      - file: book/teachers
      - file: book/glossary
      - file: book/references
  - caption: Experiments
    chapters:
      - file: notebooks/experiments/labeller
      - file: notebooks/experiments/thematic_fit
      - file: notebooks/experiments/new_methods
      - file: notebooks/experiments/corpus_size
      - file: notebooks/experiments/alignment_accuracy
      - file: notebooks/experiments/induced_data
      - file: notebooks/experiments/linking
      - file: notebooks/experiments/neural_linking
      - file: notebooks/experiments/omission
      - file: notebooks/experiments/verdicts
  - caption: Appendix
    chapters:
      - file: book/commands
      - file: book/parameters
      - file: book/corpora
      - file: notebooks/speed
      - file: book/api
      - file: book/data
      - file: book/induced
      - file: book/lists
      - file: book/gaps
      - file: book/study
      - file: book/contributing
