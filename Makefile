INFRAGEN ?= cargo run --quiet --

# render, check, plan, plan-changed, apply and backfill: the targets that `infragen init` gives every estate.
include templates/init/Makefile

.PHONY: docs test test-stack bench dist

docs:
	$(INFRAGEN) schema
	$(INFRAGEN) explain > docs/rules.md
	INFRAGEN_WRITE_DOCS=1 cargo test --quiet --lib --test kinds -- the_page_of_owners the_table_of_keys

test:
	cargo test

test-stack:
	tests/stack/run

bench:
	cargo bench --bench render --bench backfill --bench import
	INFRAGEN_STACK_STOCK_NETBOX=1 tests/stack/run --ignored --nocapture --test-threads=1 plan_benchmark

dist:
	packaging/dist
