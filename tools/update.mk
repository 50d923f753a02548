# `make update BUNDLE=FILE`, for every folder of a student's copy.
override BUNDLE := $(patsubst ~/%,$(HOME)/%,$(BUNDLE))
export BUNDLE
REBUILD = $(MAKE) --no-print-directory -C $(or $(ROOT),.) GOAL=$(GOAL)

# Nothing is built first if that can be helped, since the update may be what mends the build.
.PHONY: update
update:
	$(if $(BUNDLE),,$(error Name the bundle that you were given: make update BUNDLE=strand.zip))
	@$(STRAND) --help 2>/dev/null | grep -q '^ *update ' || $(REBUILD)
	@$(STRAND) update -- "$$BUNDLE"
	@$(REBUILD)
