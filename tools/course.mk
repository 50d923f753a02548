# The top targets of a folder made by `strand init`. It builds no grader: build/strand is a link to
# an installed one.
STRAND := build/strand
# A student's copy has no references, so there the skeletons are checked.
WHICH := $(if $(wildcard reference/*/tuned.*),--reference tuned)

.PHONY: all check bench docs test
.NOTPARALLEL:

all:
	@test -x $(STRAND) || { program=$$(command -v strand) && mkdir -p build && \
	    ln -sf "$$(realpath "$$program")" $(STRAND); } || \
	    { echo "There is no strand in PATH. See docs/students/installing.md." >&2; exit 3; }

check: all
	@$(STRAND) overview $(WHICH) $(ARGS)

bench: all
	@$(STRAND) bench $(WHICH) $(ARGS) --out build/bench

docs: all
	@$(STRAND) docs $(if $(filter student,$(EDITION)),--student --out build/docs-student,--out build/docs)

test: all
	@$(STRAND) verify $(ARGS)

include tools/update.mk
