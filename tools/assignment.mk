# The targets of assignments/NAME, reference/NAME and skeletons/NAME. ARGS goes to strand:
#     make check CASE=tiny ARGS="--backend sim"
# With REMOTE=1, check, bench and submit use the course's server.
ROOT := ../..
STRAND := $(ROOT)/build/strand
NAME := $(shell basename "$$(pwd -P)")
ROLE := $(shell basename "$$(dirname "$$(pwd -P)")")
RUNG ?= tuned
# Such common names count on the command line only, and not from the environment.
CASE :=
STAGE :=
WHICH := $(if $(filter reference,$(ROLE)),--reference $(RUNG))
# `make bench` leaves its page here, unless ARGS names another place or this one is read-only.
PAGE = $(if $(findstring --html,$(ARGS)),,$(shell test -w . && echo --html bench.html))
CASES = $(addprefix --case ,$(CASE))
# Only CUDA needs more than the program itself.
GOAL := $(if $(wildcard solution.cpp $(ROOT)/targets/$(NAME)/skeleton.cpp),strand)
# Looking for missing packages takes a third of a second, so it waits until apt has changed some.
IS_SET_UP = $(shell find $(ROOT)/build/.set-up -newer $(ROOT)/tools/setup.sh \
    -newer /var/lib/dpkg/status 2>/dev/null)

.PHONY: check bench watch hint strand

check: strand
ifeq ($(ROLE),assignments)
	@$(STRAND) verify $(NAME) $(ARGS)
else
	@$(STRAND) check $(NAME) $(ON_SERVER) $(WHICH) $(CASES) $(ARGS)
endif

bench: strand
	@$(STRAND) bench $(NAME) $(ON_SERVER) $(WHICH) $(PAGE) $(ARGS)

watch: strand
	@$(STRAND) watch $(NAME) $(WHICH) $(CASES) $(ARGS)

hint: strand
	@$(STRAND) hint $(NAME) $(STAGE) $(ARGS)

ifeq ($(ROLE),skeletons)
.PHONY: submit
submit: strand
	@$(STRAND) submit $(NAME) $(ON_SERVER) $(ARGS)
endif

strand:
	@$(if $(IS_SET_UP),STRAND_SETUP=$${STRAND_SETUP:-skip}) \
	    $(MAKE) --no-print-directory -C $(ROOT) GOAL=$(GOAL)
ifeq ($(ROLE),skeletons)
	@$(STRAND) prepare $(NAME)
endif

-include $(ROOT)/tools/update.mk
