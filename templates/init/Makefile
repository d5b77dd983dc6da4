INFRAGEN ?= infragen
TERRAGRUNT ?= terragrunt

# Some builds print no version number, so ask this one which spelling it knows.
# While the help lists `run-all`, `run --all` is missing or an experiment.
RUN_ALL = $(if $(shell $(TERRAGRUNT) --help 2>&1 | grep '^ *run-all '),$(OLD_RUN_ALL),$(NEW_RUN_ALL))
OLD_RUN_ALL = run-all $(1) --terragrunt-non-interactive --terragrunt-out-dir "$$plans"
NEW_RUN_ALL = run --all $(1) --non-interactive --out-dir "$$plans"
EVERY_UNIT = plans="$$PWD/.plans" && cd environments && $(TERRAGRUNT) $(RUN_ALL)

# A checksum of all that a plan is made from.
OUTPUT_SUM = find generated environments -name '.?*' -prune -o -type f -exec cksum {} + | LC_ALL=C sort | cksum

.PHONY: render check plan ask apply backfill

render:
	$(INFRAGEN) render

check:
	$(INFRAGEN) render --check

# The folder ignores itself in git. The checksum is written last, so plans count as saved only once every unit has one.
plan: check
	@rm -rf .plans && mkdir .plans && echo '*' >.plans/.gitignore
	$(call EVERY_UNIT,plan)
	@$(OUTPUT_SUM) >.plans/checksum

ask: plan
	@printf '\nApply these plans? Type yes: '; read -r answer; test "$$answer" = yes || \
	  { rm -rf .plans; echo 'Nothing was applied.' >&2; exit 1; }

# Plans are good for one apply, whether or not it succeeds.
apply: check $(if $(wildcard .plans/checksum),,ask)
	@test "$$($(OUTPUT_SUM))" = "$$(cat .plans/checksum)" || \
	  { echo 'The output has changed since the plans were saved. Run `make plan` again.' >&2; exit 1; }
	@rm .plans/checksum
	$(call EVERY_UNIT,apply)
	@rm -rf .plans

# The hosts and the dc travel in the environment, so that the shell expands no glob and runs nothing in them.
export BACKFILL_HOSTS BACKFILL_SITE
backfill:
	set -f; $(INFRAGEN) backfill $${BACKFILL_SITE:+--site "$$BACKFILL_SITE"} -- $$BACKFILL_HOSTS
