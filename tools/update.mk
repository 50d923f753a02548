# `make update [BUNDLE=FILE]` and `make login`, for every folder of a student's copy.
override BUNDLE := $(patsubst ~/%,$(HOME)/%,$(BUNDLE))
export BUNDLE
REBUILD = $(MAKE) --no-print-directory -C $(or $(ROOT),.) GOAL=$(GOAL)

# Nothing is built first if that can be helped, since the update may be what mends the build.
.PHONY: update
update:
	@$(STRAND) --help 2>/dev/null | grep -q '^ *update ' || $(REBUILD)
	@$(STRAND) update $(if $(BUNDLE),-- "$$BUNDLE")
	@$(REBUILD)

.PHONY: login
login:
	@$(REBUILD)
	@$(STRAND) login $(ARGS)

# Such a common name counts on the command line only, and not from the environment.
REMOTE :=
ON_SERVER = $(if $(filter-out 0 no,$(REMOTE)),--remote)
ifneq ($(and $(ON_SERVER),$(if $(ROOT),,top),$(filter check bench,$(MAKECMDGOALS))),)
$(error REMOTE=1 takes one assignment at a time. Run this in its folder, below skeletons/)
endif
