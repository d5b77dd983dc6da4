INFRAGEN ?= infragen
TERRAGRUNT ?= terragrunt

# Some builds print no version number, so ask this one which spelling it knows.
RUN_ALL = $(if $(shell $(TERRAGRUNT) run --help 2>&1 | grep -e '--all'),run --all,run-all)

.PHONY: render check plan apply backfill

render:
	$(INFRAGEN) render

check:
	$(INFRAGEN) render --check

plan: check
	cd environments && $(TERRAGRUNT) $(RUN_ALL) plan

apply: check
	cd environments && $(TERRAGRUNT) $(RUN_ALL) apply

# The hosts travel in the environment, so that the shell expands no glob and runs nothing in them.
export BACKFILL_HOSTS
backfill:
	set -f; $(INFRAGEN) backfill -- $$BACKFILL_HOSTS
