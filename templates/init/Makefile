INFRAGEN ?= infragen
TERRAGRUNT ?= terragrunt

# For the guard, which Terragrunt runs. A plan that its gate would refuse fails here, before any unit is applied.
export INFRAGEN
export INFRAGEN_STRICT_PLAN = 1

# The commit that was last applied, for plan-changed.
BASE ?= HEAD

# Some builds print no version number, so ask this one which spelling it knows.
# While the help lists `run-all`, `run --all` is missing or an experiment.
IS_OLD = $(shell $(TERRAGRUNT) --help 2>&1 | grep '^ *run-all ')
RUN_ALL = $(if $(IS_OLD),run-all,run --all)
DASHES = $(if $(IS_OLD),--terragrunt-,--)

EVERY_UNIT = plans="$$PWD/.plans" && cd environments && \
  $(TERRAGRUNT) $(RUN_ALL) $(1) $(DASHES)non-interactive $(DASHES)out-dir "$$plans"
CHANGED_UNITS = while read -r unit <&3; do saved="$$PWD/.plans/$$unit"; echo "$$unit:"; \
  (cd "environments/$$unit" && $(TERRAGRUNT) $(1) $(DASHES)non-interactive $(2)) || exit; done 3<.plans/units

# The folder ignores itself in git.
NO_PLANS = rm -rf .plans && mkdir .plans && echo '*' >.plans/.gitignore
# A checksum of all that a plan is made from.
OUTPUT_SUM = find -L generated environments -name '.?*' -prune -o -type f -exec cksum {} + | LC_ALL=C sort | cksum

.NOTPARALLEL:
.PHONY: render check plan plan-changed ask apply backfill

render:
	$(INFRAGEN) render

check:
	$(INFRAGEN) render --check

# The checksum is written last, so plans count as saved only once every unit has one.
plan: check
	@$(NO_PLANS)
	$(call EVERY_UNIT,plan)
	@$(OUTPUT_SUM) >.plans/checksum

# Plans only the units that have changed since BASE, so it sees no drift in the rest.
export BASE
plan-changed: check
	@$(NO_PLANS)
	$(INFRAGEN) changed --base "$$BASE" --save .plans
	@$(call CHANGED_UNITS,plan,-out="$$saved/tfplan")
	@$(OUTPUT_SUM) >.plans/checksum

ask: plan
	@printf '\nApply these plans? Type yes: '; read -r answer; test "$$answer" = yes || \
	  { rm -rf .plans; echo 'Nothing was applied.' >&2; exit 1; }

# Plans are good for one apply, whether or not it succeeds.
apply: check
	@test -e .plans/checksum || $(MAKE) --no-print-directory ask
	@test "$$($(OUTPUT_SUM))" = "$$(cat .plans/checksum)" || \
	  { echo 'The output has changed since the plans were saved. Run `make plan` again.' >&2; exit 1; }
	@rm .plans/checksum
	@if test -e .plans/units; then $(call CHANGED_UNITS,apply,"$$saved/tfplan"); else $(call EVERY_UNIT,apply); fi
	@rm -rf .plans

# The hosts and the dc travel in the environment, so that the shell expands no glob and runs nothing in them.
export BACKFILL_HOSTS BACKFILL_SITE
backfill:
	set -f; $(INFRAGEN) backfill $${BACKFILL_SITE:+--site "$$BACKFILL_SITE"} -- $$BACKFILL_HOSTS
