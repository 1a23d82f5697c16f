# Needs conda, mamba or micromamba on the PATH; everything else goes into .conda/ and .nltk_data/.
ENV := $(CURDIR)/.conda
FOUND := $(foreach c,micromamba mamba conda,$(shell command -v $(c))) $(MAMBA_EXE) $(CONDA_EXE)
# CONDA may name the program. GitHub's runners set it to a folder, which is passed over.
CONDA := $(firstword $(if $(wildcard $(CONDA)/.),,$(CONDA)) $(FOUND))
NEED_CONDA = test -n "$(CONDA)" || { echo "Install conda, mamba or micromamba first." >&2; exit 2; }
RUN := PATH="$(ENV)/bin:$$PATH"
PYTEST := $(RUN) OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 pytest
SCRIPTS := $(wildcard notebooks/*.py notebooks/experiments/*.py)

.PHONY: book test test-lessons test-site test-plain-site test-install lint lab sync env packages corpora clean

book: env  ## execute the lessons and build _build/html; FLAGS=--strict is what CI does
	$(RUN) rolebook build $(FLAGS)

test: env
	$(PYTEST) --numprocesses auto --maxprocesses 4 $(FLAGS)

test-lessons: env  ## every lesson over a grid of parameters, and every exercise
	$(PYTEST) --numprocesses auto --maxprocesses 4 tests/lessons $(FLAGS)

test-site: env  ## after `make book`
	$(PYTEST) tests/acceptance/test_site.py -k "not plain_site" $(FLAGS)

test-plain-site: env  ## the pages that differ without --experiments, which it builds itself
	$(PYTEST) tests/acceptance/test_site.py -k plain_site $(FLAGS)

test-install: packages  ## downloads the dependencies
	$(PYTEST) tests/acceptance/test_install.py $(FLAGS)

lint: packages
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) actionlint

lab: env
	$(RUN) jupyter lab notebooks

sync: packages  ## rewrite each .ipynb from its script
	$(RUN) jupytext --quiet --to ipynb --update $(SCRIPTS)

env:  # unpacking the corpora keeps one core busy for longer than the packages take
	@$(MAKE) --no-print-directory --silent --jobs 2 packages corpora

packages: .conda/.ready
corpora: .nltk_data/corpora

.conda/.ready: environment.yml pyproject.toml
	@$(NEED_CONDA)
	@echo "Creating the environment in .conda/: about 4 GB, and a few minutes."
	rm -rf "$(ENV)"
	"$(CONDA)" env create --yes --quiet --prefix "$(ENV)" --file environment.yml
	ln -s ../.nltk_data "$(ENV)/nltk_data"
	touch $@

.nltk_data/corpora:
	@$(NEED_CONDA)
	sh .ci/corpora "$(CONDA)" "$(CURDIR)/.nltk_data"

clean:
	rm -rf _build
