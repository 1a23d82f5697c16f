name: rolebook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  # The shipped spaces depend on the parser, so it is pinned exactly.
  - spacy=3.8.16
  - spacy-model-en_core_web_sm=3.8.0
  - click  # spaCy imports it without declaring it
  # The book
  - jupyter-book>=1.0.4.post1,<2
  - jupytext=1.19
  - papermill=2.7
  - jupyterlab=4
  - nbgrader>=0.9.5,<0.10
  - sqlalchemy<2.2  # 2.1 warns that a later release will refuse nbgrader's tables
  - ipykernel
  - nbconvert
  - altair=6
  - vl-convert-python=1.9
  # The package
  - numpy=2
  - scipy=1
  - pandas=3
  - scikit-learn=1
  - networkx
  - nltk=3  # `make env` adds its corpora
  - beautifulsoup4
  - conllu=6
  - markdown-it-py
  - mdit-py-plugins
  - openpyxl=3
  - pyarrow
  - python-duckdb>=1.5,<2
  - dask-core
  - distributed
  - platformdirs
  - joblib>=1.4
  - requests
  - urllib3>=2.6.3
  - psutil
  - tqdm
  - typer
  - rich
  # Pretrained models
  - pytorch >=2.10,<3 cpu_generic*
  - transformers=5
  # The checks
  - pytest
  - pytest-xdist
  - hypothesis
  - ruff=0.16
  - mypy=1.20
  - actionlint
  - hatchling
  - pip
  - pip:
      - -e .  # Binder knows a local package only by this spelling
      - lemminflect>=0.2.3,<0.3  # conda-forge's would bring back NumPy 1
      - py3langid>=0.4,<0.5
      - wordfreq>=3.1,<4
      - playwright>=1.50,<2  # drives the system's Chromium in the tests
