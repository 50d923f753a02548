# The front door. CMake builds behind it, in build/.
JOBS ?= $(shell tools/build.sh --jobs)
# Where the set-up has fetched tools from conda-forge, this puts them on PATH.
RUN := tools/setup.sh --run
BUILD = $(RUN) tools/build.sh -j $(JOBS)
STRAND := build/strand
# A student's bundle has no references, so there the skeletons are checked.
WHICH := $(if $(wildcard reference/*/tuned.*),--reference tuned)
# A skeleton's folder may name less than everything to build.
GOAL :=

.PHONY: bench-record bench-pages estimate-timings estimate-fit
.PHONY: all check test bench lint format clean configure-tests
.PHONY: docs install package instructor configure-instructor
.NOTPARALLEL:

# An archive has no solution files, so that unpacking it replaces nobody's work. The grader starts
# them too, but a student need not wait for its build. It also ends an update that was cut short.
all:
	@for skeleton in $(wildcard targets/*/skeleton.*); do \
	    folder=skeletons/$$(basename "$${skeleton%/*}"); solution=$$folder/solution.$${skeleton##*.}; \
	    test -e "$$solution" || test ! -w "$$folder" || cp "$$skeleton" "$$solution"; done
	@test ! -d .update || test ! -x $(STRAND) || $(STRAND) list >/dev/null || true
	@tools/setup.sh build
	@$(BUILD) $(GOAL)
	@test "$$STRAND_SETUP" = skip || touch build/.set-up 2>/dev/null || true

# A student's bundle builds the instructor's commands only when they are asked for.
instructor: configure-instructor all

configure-instructor:
	@test ! -d targets || { tools/setup.sh build staff && \
	    $(RUN) tools/build.sh --configure -DSTRAND_INSTRUCTOR=ON; }

check: all
	@$(STRAND) overview $(WHICH)

bench: all
	@$(STRAND) bench $(WHICH) $(ARGS) --out build/bench

# Measures everything, and puts the figures into docs/benchmarks even if a part of it fails.
bench-record: all
	$(if $(MACHINE),,$(error Name a folder for this machine's figures: make $@ MACHINE=gpu-node))
	@rm -rf build/bench
	@$(STRAND) bench $(WHICH) $(or $(ARGS),--full) --out build/bench; status=$$?; \
	    install -D -m 644 -t docs/benchmarks/$(MACHINE) build/bench/*.json && \
	    $(MAKE) --no-print-directory bench-pages && exit $$status

bench-pages: all
	@$(BUILD) strand-bench-pages
	@build/strand-bench-pages docs/benchmarks

# docs/benchmarks/estimate.md explains these. The first needs a GPU.
estimate-timings: all
	@build/runtime/bin/strand-estimate time $(ARGS)

estimate-fit: all
	@build/runtime/bin/strand-estimate fit $(ARGS)

PREFIX ?= /usr/local
# `student` leaves out the references, and has each target rung as a program instead.
EDITION ?= full
CHECK_EDITION = $(if $(filter full student,$(EDITION)),,$(error EDITION must be full or student))

# Every user must be able to read what is installed, whatever the installer's umask.
install: instructor
	@$(CHECK_EDITION)umask 022; for part in $(EDITION) program; do \
	    $(RUN) cmake --install build --component $$part \
	        --prefix "$$(realpath -ms -- "$(patsubst ~/%,$(HOME)/%,$(PREFIX))")" || exit; done

package: instructor
	@$(CHECK_EDITION)tools/setup.sh package
	@umask 022; cd build && ../$(RUN) cpack -D CPACK_STRAND_EDITION=$(EDITION)

docs: instructor
	@$(CHECK_EDITION)tools/setup.sh docs
	@$(STRAND) docs $(if $(filter student,$(EDITION)),--student --out build/docs-student,--out build/docs)

# JOIN=ON makes a first build shorter, and each one after an edit longer.
JOIN := OFF

configure-tests:
	@test ! -d targets || { echo "A student's bundle has no tests. Run make check." >&2; exit 2; }
	@tools/setup.sh build test docs
	@$(RUN) tools/build.sh --configure -DSTRAND_TESTS=ON -DSTRAND_WERROR=ON -DSTRAND_JOIN=$(JOIN)

test: configure-tests
	@$(BUILD) all tests
	$(RUN) ctest --test-dir build --output-on-failure -j $(JOBS)
	$(STRAND) verify --nvcc --quick

lint: configure-tests all
	@tools/setup.sh lint
	@$(RUN) tools/lint.sh $(JOBS)

format:
	@tools/setup.sh lint
	@$(RUN) tools/lint.sh --fix-format

clean:
	rm -rf build

include tools/update.mk
